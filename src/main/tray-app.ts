import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { app, shell } from 'electron'
import { openDesk } from '../alerts/desk.ts'
import { goToSession } from '../alerts/go-to-session.ts'
import type { Notice } from '../engine/notices.ts'
import type { SessionView } from '../engine/snapshot.ts'
import { writeTextFile } from '../store/json-file.ts'
import type { BeckonPaths } from '../store/paths.ts'
import { trayWords } from '../text/tray.ts'
import { playDemo } from './demo/play.ts'
import { languageOf, systemLocale } from './language.ts'
import { closeOnQuit, reportOwnErrors } from './lifecycle.ts'
import { notificationContent } from './notification-content.ts'
import { Notifications } from './notifications.ts'
import { createPopover } from './popover/index.ts'
import { createHost } from './popover-host.ts'
import { registerForNotifications } from './system-identity.ts'
import { createDot } from './tray.ts'
import type { MenuAction } from './tray-view.ts'
import { userPresence } from './user-presence.ts'

/** True once in the life of a data folder. */
function claimWelcome(dataFolder: string): boolean {
  const marker = join(dataFolder, 'welcomed')
  if (existsSync(marker)) return false
  writeTextFile(marker, '')
  return true
}

/** Joins the desk to the dot, the notifications and the popover. With `demoHome` it plays the demo there. */
export async function runTrayApp(paths: BeckonPaths, demoHome: string | undefined): Promise<void> {
  const isDemo = demoHome !== undefined
  const notifications = new Notifications((problems) => desk.setProblems('notifications', problems))
  const desk = openDesk({
    paths,
    notifier: { show, withdraw: (id) => notifications.withdraw(id) },
    user: userPresence,
    systemLocale: systemLocale(),
  })
  const language = () => languageOf(desk.settings())
  const words = trayWords(language())
  const dot = createDot({
    heading: isDemo ? words.demoName : undefined,
    onClick: () => popover.toggle(),
    onAction: act,
  })
  const host = createHost({ desk, paths, notifications, isDemo, trayBounds: dot.bounds, goToSession: reach })
  const popover = createPopover(host)

  async function reach(session: SessionView): Promise<boolean> {
    // The demo's session has no process, and must not be taken for one of the user's.
    return !isDemo && goToSession(session, { openLink: (url) => shell.openExternal(url) })
  }

  async function goTo(key: string): Promise<void> {
    const session = desk.snapshot().sessions.find((candidate) => candidate.key === key)
    if (!session) return popover.open()
    if (session.episode) desk.markSeen([session.episode])
    if (!(await reach(session))) popover.open({ view: 'session', key, unreachable: true })
  }

  function show(notice: Notice): void {
    const onClick = () => (notice.kind === 'alarm' ? goTo(notice.session.key) : popover.open())
    notifications.show(notice.id, notificationContent(notice, language(), process.platform), onClick)
  }

  function act(action: MenuAction): void {
    if (action.do === 'open') popover.open(action.destination)
    else if (action.do === 'go') goTo(action.key)
    else if (action.do === 'snooze') host.snooze(action.choice)
    else app.quit()
  }

  const input = (snapshot = desk.snapshot()) => ({
    snapshot,
    snoozedUntil: desk.snoozedUntil(),
    language: language(),
  })

  reportOwnErrors(desk)
  closeOnQuit(() => {
    notifications.close()
    return desk.close()
  })
  // macOS sends `activate` instead of starting a second instance from the Finder.
  app.on('second-instance', () => popover.open()).on('activate', () => popover.open())
  desk.setProblems('identity', registerForNotifications())
  dot.draw(input(), false)

  await desk.ready
  const redraw = () => dot.draw(input(), true)
  desk.on('snapshot', (snapshot) => dot.draw(input(snapshot), true))
  desk.on('settings', redraw)
  desk.on('snooze', redraw)
  redraw()
  console.log(isDemo ? words.demoStarted : words.started)
  if (!isDemo && claimWelcome(paths.data)) popover.open({ view: 'welcome' })
  await notifications.check()
  if (isDemo) await playDemo(demoHome)
}
