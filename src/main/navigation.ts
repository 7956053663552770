import { app, shell } from 'electron'
import { goToSession } from '../alerts/go-to-session.ts'
import { takeNextSession } from '../alerts/next-session.ts'
import type { Notice } from '../engine/notify/notices.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import type { PopoverHost } from './popover/host.ts'
import type { Popover } from './popover/index.ts'
import { holdShortcut } from './shortcut.ts'
import type { MenuAction } from './tray-view.ts'

/** Marks the session's result as read. False when there is no way there. */
export async function showSession(
  { alertService, isDemo }: PopoverHost,
  session: SessionView,
): Promise<boolean> {
  if (session.episode) alertService.markSeen([session.episode])
  // The demo's session has no process, and must not be taken for one of the user's.
  return !isDemo && goToSession(session, { openLink: (url) => shell.openExternal(url) })
}

/** Where the shortcut, and a click on a notification or in the menu, lead. */
export function createNavigation(host: PopoverHost, popover: Popover) {
  const { alertService } = host
  async function goTo(key: string): Promise<void> {
    const session = alertService.snapshot().sessions.find((candidate) => candidate.key === key)
    if (!session) return popover.open()
    if (!(await showSession(host, session))) popover.open({ view: 'session', key, unreachable: true })
  }

  function goToNext(): void {
    const next = takeNextSession(alertService.snapshot(), host.paths.data, Date.now())
    if (next) goTo(next.key)
    else popover.open()
  }

  // The demo may run beside the real app, which keeps the keys.
  if (!host.isDemo) holdShortcut(alertService, goToNext)

  return {
    followNotice: (notice: Notice) => (notice.kind === 'alarm' ? goTo(notice.session.key) : popover.open()),
    followMenu(action: MenuAction): void {
      if (action.do === 'open') popover.open(action.destination)
      else if (action.do === 'go') goTo(action.key)
      else if (action.do === 'snooze') alertService.snooze(action.choice)
      else app.quit()
    },
  }
}
