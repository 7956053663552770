import { powerSaveBlocker } from 'electron'
import type { AlertService } from '../alerts/types.ts'
import type { Reason, SessionView } from '../engine/view/snapshot.ts'

/** Faults that the agent may yet work its way out of, unless the machine sleeps. */
const STILL_AT_WORK: ReadonlySet<Reason> = new Set(['retrying', 'failing', 'tool-overdue', 'loop'])

const worksHere = ({ host, state, reason }: SessionView): boolean =>
  host === undefined && (state === 'running' || STILL_AT_WORK.has(reason))

/** With the `keepAwake` setting, holds off idle sleep while a session works. The screen may still go dark. */
export function keepAwake(alertService: AlertService): void {
  let blocker: number | undefined
  alertService.on('snapshot', ({ sessions }) => {
    if (alertService.settings().keepAwake && sessions.some(worksHere)) {
      blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker)
      blocker = undefined
    }
  })
}
