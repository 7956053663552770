import { realpathSync } from 'node:fs'
import { isAbsolute, resolve } from 'node:path'
import { type FoundSession, keyOf, type SessionFinder } from '../sessions/session-finder.ts'

/** The real path of the folder that a session started in. One that is gone goes by its name. */
export function workspaceOf({ cwd }: Pick<FoundSession, 'cwd'>): string | undefined {
  // A relative path would be taken from the folder that this process was started in.
  if (cwd === undefined || !isAbsolute(cwd)) return undefined
  try {
    return realpathSync.native(cwd)
  } catch {
    return resolve(cwd)
  }
}

/** Every agent's other sessions in the workspace of this one, newest first. */
export async function siblingsOf(own: FoundSession, finder: SessionFinder): Promise<FoundSession[]> {
  const workspace = workspaceOf(own)
  if (workspace === undefined) return []
  const sessions = await finder.all()
  const folders = new Set(sessions.map(({ cwd }) => cwd))
  const spellings = new Set([...folders].filter((cwd) => workspaceOf({ cwd }) === workspace))
  return sessions.filter((session) => spellings.has(session.cwd) && keyOf(session) !== keyOf(own))
}
