import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { ProcessId } from '../../os/processes.ts'
import { readSmallFile } from '../../os/small-file.ts'
import type { SideFacts } from '../../sessions/store.ts'
import { namesIn } from '../../store/hook-files.ts'
import type { Row } from '../agent.ts'
import { isRow, parseJson } from '../shared/fields.ts'
import { factsFromFiles } from '../shared/side-facts.ts'

const LOCK_NAME = /^inuse\.(\d+)\.lock$/

/** The processes that have locked a session's folder. Beckon goes by the names, and takes no lock itself. */
export const lockHolders = (folder: string): ProcessId[] =>
  namesIn(folder).flatMap((name) => {
    const pid = LOCK_NAME.exec(name)?.[1]
    const stats = pid && statSync(join(folder, name), { throwIfNoEntry: false })
    return stats ? { pid: Number(pid), ranAt: stats.mtimeMs } : []
  })

/** By id, the sessions that are open in a terminal. Undefined if the list is missing, as in older releases. */
export function sessionsInTerminals(home: string): Row | undefined {
  const sessions = parseJson(readSmallFile(join(home, 'open-sessions-state.json')))
  return isRow(sessions) ? sessions : undefined
}

export function factsBesideLog(folder: string, home: string | undefined): SideFacts {
  const workspace = join(folder, 'workspace.yaml')
  return factsFromFiles([workspace], async (sessionId) => {
    // The YAML library is large, and nothing else that reads logs needs it.
    const { titleIn } = await import('./workspace-file.ts')
    const inTerminals = home && lockHolders(folder).length > 0 ? sessionsInTerminals(home) : undefined
    return {
      title: titleIn(readSmallFile(workspace)),
      // A `-p` run locks its session, but is in no terminal's list.
      headless: inTerminals && !Object.hasOwn(inTerminals, sessionId),
    }
  })
}
