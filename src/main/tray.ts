import { setTimeout as delay } from 'node:timers/promises'
import { Menu, type MenuItemConstructorOptions, type Rectangle, Tray } from 'electron'
import { dotSession, shownState } from '../engine/notify/dot.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { hasPanel } from '../os/desktop-check.ts'
import { APP_NAME } from '../os/identity.ts'
import { asset, trayIconName } from './assets.ts'
import { type MenuAction, type MenuEntry, type TrayInput, trayMenu, trayTooltip } from './tray-view.ts'

const PANEL_POLL_MS = 2000
const PANEL_POLLS = 60

export interface TrayOptions {
  /** A first line for the tooltip and the menu, to tell this dot from the real one. */
  heading?: string
  onClick(): void
  onAction(action: MenuAction): void
  onProblems(problems: Problem[]): void
}

export interface Dot {
  /** False if Linux had no panel to show it at the start. */
  isShown: Promise<boolean>
  /** Until `ready`, the logs are still being read, and the tooltip makes no claim. */
  draw(input: TrayInput, ready: boolean): void
  bounds(): Rectangle
}

function onChange<Value>(apply: (value: Value) => void): (value: Value) => void {
  let last: string | undefined
  return (value) => {
    const current = JSON.stringify(value)
    if (current !== last) apply(value)
    last = current
  }
}

type Icon = Omit<Dot, 'isShown'> & { destroy(): void }

function createIcon({ heading, onClick, onAction, onProblems }: TrayOptions): Icon {
  const tray = new Tray(asset(trayIconName('idle', process.platform)))
  // An older X11 tray, such as i3's, is not on the bus. Only a click proves that it shows the icon.
  const used = (act: () => void) => () => {
    onProblems([])
    act()
  }
  tray.on('click', used(onClick))

  function toItem(entry: MenuEntry): MenuItemConstructorOptions {
    if (entry === 'separator') return { type: 'separator' }
    const { label, action, submenu } = entry
    return {
      // One ampersand would mark a shortcut key. Electron itself escapes underscores on Linux.
      label: label.replaceAll('&', '&&'),
      enabled: Boolean(action || submenu),
      click: action && used(() => onAction(action)),
      submenu: submenu?.map(toItem),
    }
  }

  const setIcon = onChange((name: string) => tray.setImage(asset(name)))
  const setTooltip = onChange((text: string) => tray.setToolTip(text))
  const setMenu = onChange((entries: MenuEntry[]) => {
    const menu = Menu.buildFromTemplate(entries.map(toItem))
    // On macOS a context menu would take the left click too.
    if (process.platform !== 'darwin') tray.setContextMenu(menu)
    else tray.removeAllListeners('right-click').on('right-click', () => tray.popUpContextMenu(menu))
  })
  if (process.platform === 'darwin') tray.setIgnoreDoubleClickEvents(true)

  return {
    draw(input, ready) {
      const { sessions, problems } = input.snapshot
      const first = dotSession(sessions)
      const badges = { hasProblems: problems.length > 0, isSnoozed: input.snoozedUntil !== undefined }
      setIcon(trayIconName(first ? shownState(first) : 'idle', process.platform, badges))
      setTooltip(ready ? [heading, trayTooltip(input)].filter(Boolean).join('\n') : APP_NAME)
      setMenu(heading ? [{ label: heading }, ...trayMenu(input)] : trayMenu(input))
    },
    bounds: () => tray.getBounds(),
    destroy: () => tray.destroy(),
  }
}

/** Resolves to whether a panel, missing so far, has come within two minutes. */
async function panelComes(): Promise<boolean> {
  for (let poll = 0; poll < PANEL_POLLS; poll++) {
    await delay(PANEL_POLL_MS)
    if ((await hasPanel()) !== 'no') return true
  }
  return false
}

export function createDot(options: TrayOptions): Dot {
  let icon = createIcon(options)
  let last: Parameters<Dot['draw']> | undefined

  // Chromium follows a Linux panel that restarts, but gives up on one that is not up yet, as at login.
  async function waitForPanel(): Promise<void> {
    options.onProblems([{ code: 'no-tray' }])
    if (!(await panelComes())) return
    icon.destroy()
    icon = createIcon(options)
    if (last) icon.draw(...last)
    options.onProblems([])
  }

  const isShown = hasPanel().then((panel) => {
    if (panel === 'no') void waitForPanel()
    return panel !== 'no'
  })
  return {
    isShown,
    draw(...args) {
      last = args
      icon.draw(...args)
    },
    bounds: () => icon.bounds(),
  }
}
