import { BrowserWindow, screen, shell } from 'electron'
import { BANNER_HEIGHT, BANNER_LINKS, BANNER_WIDTH, type BannerText, bannerPage } from './banner-page.ts'

const MOST_SHOWN = 4
const MARGIN = 10

export interface Banner extends BannerText {
  isSilent?: boolean
  onClick(): void
  /** The user has clicked or closed it. */
  onClosed(): void
}

/** Beckon's own window at the top of the screen, for notifications that the system would not show. */
export class Banners {
  readonly #banners = new Map<object, Banner & { key: number }>()
  #lastKey = 0
  #window?: BrowserWindow
  #redraw?: NodeJS.Immediate

  /** Does nothing if `owner` has a banner already. */
  add(owner: object, banner: Banner): void {
    if (this.#banners.has(owner)) return
    this.#banners.set(owner, { ...banner, key: ++this.#lastKey })
    this.#drawSoon()
    if (!banner.isSilent) shell.beep()
  }

  remove(owner: object): void {
    if (this.#banners.delete(owner)) this.#drawSoon()
  }

  /** Destroying a window from within one of its own events can crash Chromium. */
  #drawSoon(): void {
    clearImmediate(this.#redraw)
    this.#redraw = setImmediate(() => this.#draw())
  }

  #draw(): void {
    this.#window?.destroy()
    const shown = [...this.#banners.values()].slice(-MOST_SHOWN)
    this.#window = shown.length > 0 ? openWindow(shown.length) : undefined
    this.#window?.webContents.on('will-navigate', (event) => {
      event.preventDefault()
      this.#follow(event.url)
    })
    // It rejects when a newer window has replaced this one.
    this.#window?.loadURL(bannerPage(shown)).catch(() => {})
  }

  #follow(url: string): void {
    const [action, key] = url.slice(BANNER_LINKS.length).split('/')
    for (const [owner, banner] of this.#banners) {
      if (banner.key !== Number(key)) continue
      this.remove(owner)
      banner.onClosed()
      if (action === 'open') banner.onClick()
    }
  }
}

/** It never takes the keyboard, since the user may be typing. It is centred, since the popover opens in a corner. */
function openWindow(rows: number): BrowserWindow {
  const area = screen.getPrimaryDisplay().workArea
  const window = new BrowserWindow({
    x: area.x + Math.round((area.width - BANNER_WIDTH) / 2),
    y: area.y + MARGIN,
    width: BANNER_WIDTH,
    height: rows * BANNER_HEIGHT,
    type: process.platform === 'darwin' ? 'panel' : undefined,
    show: false,
    frame: false,
    focusable: false,
    acceptFirstMouse: true,
    alwaysOnTop: true,
    skipTaskbar: true,
    resizable: false,
    webPreferences: { partition: 'banners', sandbox: true, spellcheck: false },
  })
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  window.webContents.once('did-finish-load', () => window.showInactive())
  return window
}
