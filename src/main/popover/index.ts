import type { AlertService } from '../../alerts/types.ts'
import type { Destination } from '../../renderer/contract.ts'
import { createHandlers } from './handlers.ts'
import type { PopoverHost } from './host.ts'
import { LastViewed } from './last-viewed.ts'
import { pageUrl } from './page.ts'
import { PopoverSession } from './popover-session.ts'
import { Reader } from './reader.ts'
import { answer, type Handlers } from './requests.ts'
import { openWindow, sealedSession, type WindowOptions } from './window.ts'

/** Bands move on without any change of verdict. */
const REFRESH_MS = 2000
/** Busy sessions change many times a second, and one push serves them all. */
const GATHER_MS = 30
/** A click on the tray icon first takes the focus away, and only then arrives as a click. */
const SAME_CLICK_MS = 300

export interface Popover {
  /** Opens on the list of sessions unless told otherwise. An open popover goes there and takes the focus. */
  open(destination?: Destination): void
  /** For a click on the tray icon. */
  toggle(): void
}

interface OpenPopover {
  goTo(destination: Destination): void
  close(): void
}

export function createPopover(host: PopoverHost): Popover {
  const lastViewed = new LastViewed(host.paths.data)
  host.alertService.on('change', (change) => lastViewed.record(change))
  // Made now, since they would add to the wait for the first click.
  const prepared = { sealed: sealedSession(), url: pageUrl() }
  let current: OpenPopover | undefined
  let blurredAt = Number.NEGATIVE_INFINITY

  function open(destination: Destination = { view: 'sessions' }): void {
    current?.goTo(destination)
    current ??= show(host, lastViewed, prepared, destination, (byBlur) => {
      current = undefined
      if (byBlur) blurredAt = performance.now()
    })
  }

  return {
    open,
    toggle() {
      if (current) current.close()
      else if (performance.now() - blurredAt > SAME_CLICK_MS) open()
    },
  }
}

function show(
  host: PopoverHost,
  lastViewed: LastViewed,
  prepared: Pick<WindowOptions, 'sealed' | 'url'>,
  first: Destination,
  onClosed: (byBlur: boolean) => void,
): OpenPopover {
  const reader = new Reader(lastViewed, () => host.alertService.settings())
  let destination = first

  const window = openWindow({
    ...prepared,
    tray: host.trayBounds(),
    onRequest: (name, args) => answer(handlers, name, args),
    onClosed(byBlur) {
      stopFollowing()
      onClosed(byBlur)
      reader.close()
      popoverSession.close()
    },
  })
  // After the window, so that this work overlaps with the start of its process.
  const popoverSession = new PopoverSession(host)
  const stopFollowing = follow(host.alertService, () => window.push({ state: popoverSession.state() }))
  const handlers: Handlers = {
    ...createHandlers({ host, popoverSession, reader, close: window.close }),
    fit: window.fit,
    stayOpen: window.stayOpen,
    start: () => ({ state: popoverSession.state(), destination }),
  }

  return {
    close: window.close,
    goTo(next) {
      destination = next
      window.push({ state: popoverSession.state(), destination })
      window.focus()
    },
  }
}

function follow(alertService: AlertService, push: () => void): () => void {
  let soon: NodeJS.Timeout | undefined
  // A change of the settings or the snooze is followed by a snapshot too.
  const unsubscribe = alertService.on('snapshot', () => {
    soon ??= setTimeout(() => {
      soon = undefined
      push()
    }, GATHER_MS)
  })
  const regular = setInterval(push, REFRESH_MS)
  return () => {
    unsubscribe()
    clearTimeout(soon)
    clearInterval(regular)
  }
}
