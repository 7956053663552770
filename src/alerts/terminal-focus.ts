import type { SessionView } from '../engine/view/snapshot.ts'
import { terminalHasFocus } from '../os/terminals.ts'
import { findSessionProcess } from './session-process.ts'

/**
 * Whether the user is looking at this session's terminal. True silences an alarm, so any doubt gives undefined.
 * It starts a few programs: ask when a notification depends on it, not on every tick.
 */
export async function hasFocus(session: SessionView): Promise<boolean | undefined> {
  // Only PowerShell could tell, which takes seconds, and it cannot see Windows Terminal's tabs.
  if (process.platform === 'win32') return undefined
  const found = await findSessionProcess(session)
  // Nothing tells which session an app or a page is showing.
  if (!found || found.link) return undefined
  return terminalHasFocus(found.pid, found.running)
}
