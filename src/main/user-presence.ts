import { powerMonitor } from 'electron'
import type { UserPresence } from '../alerts/types.ts'

const ANY_THRESHOLD_S = 60

/** Asked each time and not tracked by events, which get lost, and which Linux does not send for the lock. */
export const userPresence = (): UserPresence => ({
  idleMs: powerMonitor.getSystemIdleTime() * 1000,
  locked: powerMonitor.getSystemIdleState(ANY_THRESHOLD_S) === 'locked',
})
