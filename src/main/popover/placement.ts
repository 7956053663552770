import type { Point, Rectangle, Size } from 'electron'

const WIDTH = 360
const MIN_HEIGHT = 80
const MARGIN = 6
const FIXED_HEIGHT = 600
/** Of the screen's height. Wayland does not tell where the panels are, and the frame needs room too. */
const FIXED_SHARE = 0.8

interface Screen {
  bounds: Rectangle
  workArea: Rectangle
}

const clamp = (value: number, low: number, high: number) => Math.round(Math.max(low, Math.min(value, high)))

export const isKnown = (tray: Rectangle): boolean => tray.width > 0 && tray.height > 0

/**
 * Where the popover points. Linux does not tell where the icon is, but a pointer that rests on a panel has
 * just clicked it. Failing that, trays sit at the right-hand end of the panel.
 */
export function anchorOf(tray: Rectangle, pointer: Point, { bounds, workArea }: Screen): Point {
  if (isKnown(tray)) return { x: tray.x + tray.width / 2, y: tray.y + tray.height / 2 }
  const right = workArea.x + workArea.width
  const bottom = workArea.y + workArea.height
  const onPanel =
    pointer.x < workArea.x || pointer.x >= right || pointer.y < workArea.y || pointer.y >= bottom
  if (onPanel) return pointer
  const panelBelow = bounds.y + bounds.height - bottom > workArea.y - bounds.y
  return { x: right, y: panelBelow ? bottom : workArea.y }
}

/** As near to the anchor as the work area allows, so the edge beside the tray stays put as the height changes. */
export function place(anchor: Point, workArea: Rectangle, contentHeight: number): Rectangle {
  const height = clamp(Math.ceil(contentHeight), MIN_HEIGHT, workArea.height - 2 * MARGIN)
  const top = anchor.y < workArea.y + workArea.height / 2 ? anchor.y : anchor.y - height
  return {
    x: clamp(anchor.x - WIDTH / 2, workArea.x + MARGIN, workArea.x + workArea.width - WIDTH - MARGIN),
    y: clamp(top, workArea.y + MARGIN, workArea.y + workArea.height - height - MARGIN),
    width: WIDTH,
    height,
  }
}

/**
 * For Wayland, where the compositor places a window once, on a screen of its own choice.
 * A window that grew after that would run off the bottom, so this one keeps a size that fits every screen.
 */
export function fixedSize(screens: readonly Screen[]): Size {
  const limits = screens.map(({ workArea }) => Math.round(workArea.height * FIXED_SHARE))
  return { width: WIDTH, height: Math.min(FIXED_HEIGHT, ...limits) }
}
