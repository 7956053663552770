import { app, shell } from 'electron'
import { goToSession } from '../alerts/go-to-session.ts'
import type { Notice } from '../engine/notify/notices.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import type { PopoverHost } from './popover/host.ts'
import type { Popover } from './popover/index.ts'
import type { MenuAction } from './tray-view.ts'

/** False when there is no way there. The demo's session has no process, and must not be taken for one of the user's. */
export const showSession = async ({ isDemo }: PopoverHost, session: SessionView): Promise<boolean> =>
  !isDemo && goToSession(session, { openLink: (url) => shell.openExternal(url) })

/** Where a click on a notification or in the menu leads. */
export function createNavigation(host: PopoverHost, popover: Popover) {
  const { alertService } = host
  async function goTo(key: string): Promise<void> {
    const session = alertService.snapshot().sessions.find((candidate) => candidate.key === key)
    if (!session) return popover.open()
    if (session.episode) alertService.markSeen([session.episode])
    if (!(await showSession(host, session))) popover.open({ view: 'session', key, unreachable: true })
  }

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
