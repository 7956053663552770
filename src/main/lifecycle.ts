import { setTimeout as delay } from 'node:timers/promises'
import { app } from 'electron'
import type { AlertService } from '../alerts/types.ts'
import { followQuitPipe } from '../os/quit-pipe.ts'
import { messageOf } from '../util/errors.ts'

const CLOSE_LIMIT_MS = 3000

/** Electron would block on a dialog, and watch nothing until someone came to close it. */
export function reportOwnErrors(alertService: AlertService): void {
  const report = (error: unknown) => {
    console.error(error)
    alertService.setProblems('app', [{ code: 'internal', detail: messageOf(error) }])
  }
  process.on('uncaughtException', report).on('unhandledRejection', report)
}

/** Quitting waits for `close`, though not for a dead mount or host. */
export function closeOnQuit(close: () => Promise<void>): void {
  app.once('will-quit', async (event) => {
    event.preventDefault()
    await Promise.race([close(), delay(CLOSE_LIMIT_MS)]).finally(() => app.exit())
  })
  // Chromium's own handlers are not enough: they give way to a second Ctrl+C, and to any library's.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit())
  followQuitPipe(() => app.quit())
}
