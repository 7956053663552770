import { existsSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Agent } from '../agents/agent.ts'
import { agentById } from '../agents/registry.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import { projectOf } from '../engine/view/view.ts'
import { filesOfLog } from '../history/files-of-log.ts'
import { findRepository } from '../os/git-checkout.ts'
import { logsInFile } from '../sessions/given-paths.ts'
import { notAnswering } from '../sessions/hanging-roots.ts'
import { agentRoots } from '../sessions/roots.ts'
import { SessionFinder } from '../sessions/session-finder.ts'
import { beckonPaths } from '../store/paths.ts'
import type { Settings } from '../store/settings-schema.ts'
import { VOCABULARIES } from '../text/findings/vocabularies.ts'
import type { Language } from '../text/language.ts'
import { POPOVER_WORDS } from '../text/popover.ts'
import { visible } from '../text/visible.ts'
import { readSnapshot } from './current-snapshot.ts'
import { Refusal } from './refusal.ts'
import { isCalled, refuseAsAmbiguous, sessionCalled } from './session-choice.ts'
import { problemLine, type Terminal, warn } from './terminal.ts'

const IDS_SHOWN = 3

export interface SessionLogs {
  agent: Agent
  /** The session's own log, then its sub-agents'. */
  files: string[]
  /** The session as `status` lists it, if it does. */
  listed?: SessionView
}

/** Of a file with many sessions, such as a database, the latest. */
async function sessionInFile(path: string, language: Language): Promise<SessionLogs> {
  const { notALog, unreadable } = VOCABULARIES[language].refusals
  const logs = await logsInFile(resolve(path)).catch((error: Error) => {
    throw new Refusal(unreadable(visible(path), visible(error.message)))
  })
  const log = logs.find(({ parentId }) => parentId === undefined) ?? logs[0]
  if (!log) throw new Refusal(notALog(visible(path)))
  return { agent: log.agent, files: await filesOfLog(log) }
}

/** Every session under the watched roots. Warns of a root that does not answer. */
export async function openFinder(settings: Settings, language: Language): Promise<SessionFinder> {
  const finder = await SessionFinder.over(agentRoots(settings, beckonPaths().data))
  for (const root of finder.hungRoots) warn(problemLine(notAnswering(root), language))
  return finder
}

/** Among all logs, so also those that are too old to be listed. */
async function olderSessionCalled(name: string, finder: SessionFinder, language: Language) {
  const sessions = (await finder.all()).map((session) => {
    const { cwd = '', agent } = session
    return { ...session, cwd, agentName: agent.name, project: projectOf(cwd, findRepository(cwd)?.folder) }
  })
  const called = sessions.filter((session) => isCalled(session, name))
  return called.length > 1 ? refuseAsAmbiguous(name, called, sessions, language) : called[0]
}

async function unlistedSession(name: string, { settings, language }: Terminal): Promise<SessionLogs> {
  const { noMatch, ambiguous } = VOCABULARIES[language].refusals
  const finder = await openFinder(settings, language)
  const withId = /[\\/]/.test(name) ? [] : await finder.byId(name)
  if (withId.length > 1) {
    const ids = withId.slice(0, IDS_SHOWN + 1).map(({ id }, i) => (i < IDS_SHOWN ? visible(id) : '…'))
    throw new Refusal(ambiguous(visible(name), withId.length, ids.join(', ')))
  }
  const session = withId[0] ?? (await olderSessionCalled(name, finder, language))
  if (session) return { agent: session.agent, files: await finder.filesOf(session) }
  if (existsSync(name)) return sessionInFile(name, language)
  throw new Refusal(noMatch(visible(name)))
}

/** The session that a `SESSION|FILE` argument stands for. */
export async function sessionOfArgument(name: string, terminal: Terminal): Promise<SessionLogs> {
  const { language } = terminal
  // A folder holds no single session, and is often named after a project.
  if (existsSync(name) && !statSync(name).isDirectory()) return sessionInFile(name, language)
  const listed = sessionCalled(name, (await readSnapshot(terminal)).sessions, language)
  if (listed?.host) throw new Refusal(POPOVER_WORDS[language].session.remote(visible(listed.host)))
  const agent = listed && agentById(listed.agent)
  if (!listed || !agent) return unlistedSession(name, terminal)
  // The monitor follows only the sub-agents that are recent.
  const finder = await openFinder(terminal.settings, language)
  const found = await finder.withId(agent, listed.id)
  return { agent, files: found ? await finder.filesOf(found) : listed.files, listed }
}
