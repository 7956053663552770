import { existsSync } from 'node:fs'
import { filesOfLog } from '../history/files-of-log.ts'
import { SessionFinder } from '../history/session-finder.ts'
import { agentOfFile } from '../sessions/identify.ts'
import { agentRoots } from '../sessions/roots.ts'
import type { Settings } from '../store/settings-schema.ts'
import { VOCABULARIES } from '../text/findings/vocabularies.ts'
import type { Language } from '../text/language.ts'
import { visible } from '../text/visible.ts'
import { Refusal } from './refusal.ts'

const IDS_SHOWN = 3

async function filesOfPath(path: string, language: Language): Promise<string[]> {
  const { notALog, unreadable } = VOCABULARIES[language].refusals
  const agent = await agentOfFile(path).catch((error: Error) => {
    throw new Refusal(unreadable(visible(path), visible(error.message)))
  })
  if (!agent) throw new Refusal(notALog(visible(path)))
  return filesOfLog(path, agent)
}

/** The logs that a `SESSION|FILE` argument stands for: the session's own, then its sub-agents'. */
export async function filesOfArgument(
  name: string,
  settings: Settings,
  language: Language,
): Promise<string[]> {
  if (existsSync(name)) return filesOfPath(name, language)
  const { noMatch, ambiguous } = VOCABULARIES[language].refusals
  const finder = await SessionFinder.over(/[\\/]/.test(name) ? [] : agentRoots(settings))
  const sessions = await finder.byId(name)
  const [session] = sessions
  if (!session) throw new Refusal(noMatch(visible(name)))
  if (sessions.length === 1) return finder.filesOf(session)
  const ids = sessions.slice(0, IDS_SHOWN + 1).map(({ id }, i) => (i < IDS_SHOWN ? visible(id) : '…'))
  throw new Refusal(ambiguous(visible(name), sessions.length, ids.join(', ')))
}
