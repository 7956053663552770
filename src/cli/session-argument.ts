import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Agent } from '../agents/agent.ts'
import { filesOfLog } from '../history/files-of-log.ts'
import { logsInFile } from '../sessions/given-paths.ts'
import { notAnswering } from '../sessions/hanging-roots.ts'
import { agentRoots } from '../sessions/roots.ts'
import { SessionFinder } from '../sessions/session-finder.ts'
import { beckonPaths } from '../store/paths.ts'
import type { Settings } from '../store/settings-schema.ts'
import { VOCABULARIES } from '../text/findings/vocabularies.ts'
import type { Language } from '../text/language.ts'
import { visible } from '../text/visible.ts'
import { Refusal } from './refusal.ts'
import { problemLine, warn } from './terminal.ts'

const IDS_SHOWN = 3

export interface SessionLogs {
  agent: Agent
  /** The session's own log, then its sub-agents'. */
  files: string[]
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

/** The session that a `SESSION|FILE` argument stands for. */
export async function sessionOfArgument(
  name: string,
  settings: Settings,
  language: Language,
): Promise<SessionLogs> {
  if (existsSync(name)) return sessionInFile(name, language)
  const { noMatch, ambiguous } = VOCABULARIES[language].refusals
  if (/[\\/]/.test(name)) throw new Refusal(noMatch(visible(name)))
  const finder = await openFinder(settings, language)
  const sessions = await finder.byId(name)
  const [session] = sessions
  if (!session) throw new Refusal(noMatch(visible(name)))
  if (sessions.length === 1) return { agent: session.agent, files: await finder.filesOf(session) }
  const ids = sessions.slice(0, IDS_SHOWN + 1).map(({ id }, i) => (i < IDS_SHOWN ? visible(id) : '…'))
  throw new Refusal(ambiguous(visible(name), sessions.length, ids.join(', ')))
}
