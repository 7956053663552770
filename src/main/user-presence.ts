import { powerMonitor } from 'electron'
import type { UserPresence } from '../alerts/types.ts'
import { runProgram } from '../os/run.ts'
import { CompositorIdle } from '../os/wayland/compositor-idle.ts'
import { compositorSocket, isWaylandSession } from '../os/wayland/session.ts'
import { userActivity } from '../os/wayland/user-activity.ts'

const ANY_THRESHOLD_S = 60

/** Asked each time and not tracked by events, which get lost, and which Linux does not send for the lock. */
const electronPresence = (): UserPresence => ({
  idleMs: powerMonitor.getSystemIdleTime() * 1000,
  locked: powerMonitor.getSystemIdleState(ANY_THRESHOLD_S) === 'locked',
})

/** Electron's idle time can stay at 0 for ever on Wayland, which would pass for a user who never leaves. */
function waylandPresence(): () => UserPresence {
  const compositor = new CompositorIdle(compositorSocket())
  const activity = userActivity({
    compositorIdleMs: () => compositor.idleMs(),
    run: runProgram,
    now: Date.now,
  })
  return () => {
    const { idleMs, locked } = activity()
    return { idleMs, locked: locked || electronPresence().locked }
  }
}

export const followUserPresence = (): (() => UserPresence) =>
  process.platform === 'linux' && isWaylandSession() ? waylandPresence() : electronPresence
