import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { app } from 'electron'
import { startAlertService } from '../alerts/alert-service.ts'
import type { AlertService } from '../alerts/types.ts'
import { isSettledBySeeing } from '../engine/notify/dot.ts'
import type { Notice } from '../engine/notify/notices.ts'
import { writeTextFile } from '../store/json-file.ts'
import type { BeckonPaths } from '../store/paths.ts'
import { describeProblem } from '../text/problems.ts'
import { trayWords } from '../text/tray.ts'
import { playDemo } from './demo/play.ts'
import { keepAwake } from './keep-awake.ts'
import { languageOf, systemLocale } from './language.ts'
import { closeOnQuit, reportOwnErrors } from './lifecycle.ts'
import { createNavigation } from './navigation.ts'
import { notificationContent } from './notification-content.ts'
import { Notifications } from './notifications.ts'
import { createPopover } from './popover/index.ts'
import { startUtilityProcess } from './root-process.ts'
import { openSecret } from './secrets.ts'
import { startSidecar } from './sidecar.ts'
import { systemLoginItem } from './start-at-login.ts'
import { registerForNotifications } from './system-identity.ts'
import { sendTestNotification } from './test-notification.ts'
import { createDot, type Dot } from './tray.ts'
import { followUserPresence } from './user-presence.ts'

/** True once in the life of a data folder. */
function claimWelcome(dataFolder: string): boolean {
  const marker = join(dataFolder, 'welcomed')
  if (existsSync(marker)) return false
  writeTextFile(marker, '')
  return true
}

/** Resolves when the dot first shows a verdict. */
async function keepDrawn(dot: Dot, alertService: AlertService): Promise<void> {
  const input = (snapshot = alertService.snapshot()) => ({
    snapshot,
    snoozedUntil: alertService.snoozedUntil(),
    language: languageOf(alertService.settings()),
  })
  dot.draw(input(), false)
  // A change of the settings or the snooze is followed by a snapshot too.
  alertService.on('snapshot', (snapshot) => {
    // The notification that this snapshot may raise goes out before the icon and menu are rebuilt.
    setImmediate(() => dot.draw(input(snapshot), true))
  })
  await alertService.ready
  // History counts as seen here. Once stored, it does so for a `beckon status` with no tray too.
  const over = alertService
    .snapshot()
    .sessions.filter(({ seen, reason }) => seen && isSettledBySeeing(reason))
  alertService.markSeen(over.flatMap(({ episode }) => episode ?? []))
  await nextTurn()
}

/** Joins the alert service to the dot, the notifications and the popover. With `demoHome` it plays the demo there. */
export async function runTrayApp(paths: BeckonPaths, demoHome: string | undefined): Promise<void> {
  const isDemo = demoHome !== undefined
  const notifications = new Notifications(paths.data, (problems) =>
    alertService.setProblems('notifications', problems),
  )
  const phoneToken = (origin: string) => openSecret(paths.data, 'phone', origin)
  const alertService = startAlertService({
    paths,
    notifier: { show, withdraw: (id) => notifications.withdraw(id) },
    user: followUserPresence(),
    isTray: true,
    systemLocale: systemLocale(),
    phoneToken: (origin) => phoneToken(origin).read(),
    startProcess: startUtilityProcess,
  })
  const sidecar = startSidecar(alertService, paths.data)
  const host = {
    alertService,
    paths,
    notifications,
    isDemo,
    loginItem: isDemo ? undefined : systemLoginItem(),
    phoneToken,
    sidecarKey: sidecar.keyFor,
    trayBounds: () => dot.bounds(),
  }
  const popover = createPopover(host)
  const { followNotice, followMenu } = createNavigation(host, popover)
  const words = trayWords(languageOf(alertService.settings()))
  const heading = isDemo ? words.demoName : undefined
  const dot: Dot = createDot({
    heading,
    onClick: () => popover.toggle(),
    onAction: followMenu,
    onProblems: (problems) => alertService.setProblems('tray', problems),
  })

  function show(notice: Notice): void {
    const settings = alertService.settings()
    const content = notificationContent(
      notice,
      languageOf(settings),
      process.platform,
      settings.sounds,
      heading,
    )
    notifications.show(notice.id, content, () => followNotice(notice))
  }

  reportOwnErrors(alertService)
  keepAwake(alertService)
  closeOnQuit(() => {
    notifications.close()
    sidecar.close()
    return alertService.close()
  })
  // macOS sends `activate` instead of starting a second instance from the Finder.
  app.on('second-instance', () => popover.open()).on('activate', () => popover.open())
  alertService.setProblems('identity', registerForNotifications())

  await keepDrawn(dot, alertService)
  if (await dot.isShown) console.log(isDemo ? words.demoStarted : words.started)
  else console.log(describeProblem({ code: 'no-tray' }, languageOf(alertService.settings())).line)
  const isFirstRun = !isDemo && claimWelcome(paths.data)
  if (isFirstRun) popover.open({ view: 'welcome' })
  // What the system may ask the user, it must ask now. At the first alarm they may be away.
  if ((await notifications.check()) && isFirstRun) sendTestNotification(host)
  const { phone } = alertService.settings()
  if (phone) void Promise.allSettled([phoneToken(new URL(phone.server).origin).read()])
  if (isDemo) await playDemo(demoHome)
}
