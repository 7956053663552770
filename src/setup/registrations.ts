import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { readUserFile } from '../store/user-file.ts'
import type { SetupWords } from '../text/en/setup.ts'
import { excerpt, visible } from '../text/visible.ts'
import { messageOf } from '../util/errors.ts'
import { SettingsConflict, type SettingsFile, type SetupPart } from './agent-setup.ts'
import { contentOf } from './plan.ts'
import { setupTargets } from './targets.ts'

const DETAIL_LENGTH = 200

/** What one settings file holds of Beckon. */
export interface Registration {
  agent: string
  agentName: string
  part: SetupPart
  file: string
  state: 'set-up' | 'not-set-up' | 'unsupported' | 'path-gone' | 'unreadable'
  /** The path that has gone, or why the file cannot be read or used. */
  detail?: string
}

/** Why a file is left alone, in a line. A parser may quote the file below its first. */
export const describeFault = (error: unknown, words: SetupWords): string =>
  error instanceof SettingsConflict
    ? words.conflicts[error.reason](visible(error.subject))
    : excerpt(messageOf(error).replace(/:?\n.*\n(.*)$/s, ': $1'), DETAIL_LENGTH)

export function registrationIn(
  file: SettingsFile,
  words: SetupWords,
): Pick<Registration, 'state' | 'detail'> {
  try {
    const entries = file.registered(contentOf(file, readUserFile(file.path)))
    const gone = entries.flat().find((path) => isAbsolute(path) && !existsSync(path))
    if (gone) return { state: 'path-gone', detail: gone }
    if (file.unsupported) return { state: 'unsupported', detail: words.unsupported[file.unsupported] }
    return { state: entries.length > 0 ? 'set-up' : 'not-set-up' }
  } catch (error) {
    return { state: 'unreadable', detail: describeFault(error, words) }
  }
}

export const readRegistrations = async (words: SetupWords): Promise<Registration[]> =>
  (await setupTargets()).flatMap(({ agent, home, files }) =>
    files.map((file): Registration => {
      const found = registrationIn(file, words)
      const isAbsent = found.state === 'unsupported' && !existsSync(home)
      const about = { agent: agent.id, agentName: agent.name, part: file.part, file: file.path }
      return isAbsent ? { ...about, state: 'not-set-up' } : { ...about, ...found }
    }),
  )

export const registrationLine = (
  { agent, agentName, part, file, state, detail = '' }: Registration,
  words: SetupWords,
): string =>
  [
    agentName,
    words.parts[part],
    visible(file),
    words.states[state](visible(detail), `beckon setup ${agent}`),
  ].join(' · ')
