import { join } from 'node:path'
import {
  app,
  BrowserWindow,
  nativeTheme,
  type Rectangle,
  type Session,
  type Size,
  screen,
  session,
} from 'electron'
import { CHANNELS, type Push } from '../../renderer/contract.ts'
import { anchorOf, fixedSize, isKnown, place } from './placement.ts'

/** The page's own, so that nothing else shows before its first paint or while it grows. */
const BACKGROUND = { light: '#fbfbfc', dark: '#202124' }

export interface PopoverWindow {
  fit(height: number): void
  push(push: Push): void
  /** Whether it outlasts a loss of focus. */
  stayOpen(stay: boolean): void
  focus(): void
  close(): void
}

export interface WindowOptions {
  sealed: Session
  url: string
  tray: Rectangle
  /** Its arguments come from the page, unchecked. */
  onRequest(name: unknown, args: unknown): Promise<unknown>
  onClosed(byBlur: boolean): void
}

/** There an app can neither place its window nor keep it on top, so the user needs a frame to move it by. */
function onWayland(): boolean {
  const chosen = app.commandLine.getSwitchValue('ozone-platform')
  return (['x11', 'wayland'].includes(chosen) ? chosen : process.env.XDG_SESSION_TYPE) === 'wayland'
}

/** Kept in memory only, and cut off from the network. */
export function sealedSession(): Session {
  const sealed = session.fromPartition('popover', { cache: false })
  // With a language listed, Chromium downloads its dictionary even while the checker is off.
  sealed.setSpellCheckerLanguages([])
  sealed.setSpellCheckerEnabled(false)
  sealed.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  sealed.setPermissionCheckHandler(() => false)
  sealed.webRequest.onBeforeRequest({ urls: ['*://*/*', 'ws://*/*', 'wss://*/*'] }, (_request, answer) =>
    answer({ cancel: true }),
  )
  return sealed
}

function createWindow(bounds: Rectangle | Size, ordinary: boolean, sealed: Session): BrowserWindow {
  const window = new BrowserWindow({
    ...bounds,
    title: 'Beckon',
    show: false,
    // A panel takes the keys without making Beckon the active app, so they go back when it closes.
    ...(process.platform === 'darwin' && { type: 'panel' }),
    frame: ordinary,
    useContentSize: true,
    alwaysOnTop: !ordinary,
    skipTaskbar: !ordinary,
    resizable: false,
    minimizable: false,
    maximizable: false,
    fullscreenable: false,
    backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      session: sealed,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      webgl: false,
    },
  })
  if (process.platform === 'darwin') {
    window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true })
  } else {
    window.removeMenu()
  }
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  window.webContents.on('will-frame-navigate', (event) => event.preventDefault())
  return window
}

/** Gives the bounds beside the tray for a page of any height. */
function besideTray(tray: Rectangle): (height: number) => Rectangle {
  const pointer = screen.getCursorScreenPoint()
  const display = isKnown(tray) ? screen.getDisplayMatching(tray) : screen.getDisplayNearestPoint(pointer)
  const anchor = anchorOf(tray, pointer, display)
  return (height) => place(anchor, display.workArea, height)
}

export function openWindow({ sealed, url, tray, onRequest, onClosed }: WindowOptions): PopoverWindow {
  const ordinary = onWayland()
  const boundsFor = ordinary ? undefined : besideTray(tray)
  const window = createWindow(boundsFor?.(0) ?? fixedSize(screen.getAllDisplays()), ordinary, sealed)
  const { webContents } = window
  const whileOpen =
    <Args extends unknown[]>(act: (...args: Args) => void) =>
    (...args: Args) => {
      if (!window.isDestroyed()) act(...args)
    }
  const close = whileOpen(() => window.destroy())

  let blurred = false
  let stays = false
  // Destroying a window from within one of its own events can crash Chromium.
  const closeSoon = () => setImmediate(close)
  window.on('blur', () => {
    if (stays) return
    blurred = true
    closeSoon()
  })
  window.once('closed', () => onClosed(blurred))
  webContents.on('render-process-gone', closeSoon)
  webContents.ipc.handle(CHANNELS.request, (event, name, args) => {
    if (event.senderFrame !== webContents.mainFrame) throw new Error('Only the popover’s own page may ask')
    return onRequest(name, args)
  })
  window.loadURL(url).catch(closeSoon)

  return {
    fit: whileOpen((height) => {
      if (boundsFor) window.setBounds(boundsFor(height * webContents.getZoomFactor()))
      if (!window.isVisible()) window.show()
    }),
    push: whileOpen((push) => webContents.send(CHANNELS.push, push)),
    stayOpen(stay) {
      stays = stay
    },
    focus: whileOpen(() => window.focus()),
    close,
  }
}
