import { app } from 'electron'
import type { Notice } from '../engine/notify/notices.ts'
import type { Popover, PopoverHost } from './popover/host.ts'
import type { MenuAction } from './tray-view.ts'

/** Where a click on a notification or in the menu leads. */
export function createNavigation(host: PopoverHost, popover: Popover) {
  async function goTo(key: string): Promise<void> {
    const session = host.snapshot().sessions.find((candidate) => candidate.key === key)
    if (!session) return popover.open()
    if (session.episode) host.markSeen([session.episode])
    if (!(await host.goToSession(session))) popover.open({ view: 'session', key, unreachable: true })
  }

  return {
    followNotice: (notice: Notice) => (notice.kind === 'alarm' ? goTo(notice.session.key) : popover.open()),
    followMenu(action: MenuAction): void {
      if (action.do === 'open') popover.open(action.destination)
      else if (action.do === 'go') goTo(action.key)
      else if (action.do === 'snooze') host.snooze(action.choice)
      else app.quit()
    },
  }
}
