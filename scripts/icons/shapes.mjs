// A shape gives a point's distance from its edge, negative inside. The canvas is 16 by 16.

/** @typedef {(x: number, y: number) => number} Shape */

/** @type {(cx: number, cy: number, radius: number) => Shape} */
export const disc = (cx, cy, radius) => (x, y) => Math.hypot(x - cx, y - cy) - radius

/** @type {(shape: Shape, width: number) => Shape} */
export const outline = (shape, width) => (x, y) => Math.abs(shape(x, y)) - width / 2

/** @type {(...shapes: Shape[]) => Shape} */
export const union =
  (...shapes) =>
  (x, y) =>
    Math.min(...shapes.map((shape) => shape(x, y)))

/** @type {(shape: Shape, hole: Shape) => Shape} */
export const without = (shape, hole) => (x, y) => Math.max(shape(x, y), -hole(x, y))

/**
 * A line with round ends.
 * @type {(x1: number, y1: number, x2: number, y2: number, width: number) => Shape}
 */
export const stroke = (x1, y1, x2, y2, width) => (x, y) => {
  const [dx, dy] = [x2 - x1, y2 - y1]
  const along = Math.min(Math.max(((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy), 0), 1)
  return Math.hypot(x - x1 - along * dx, y - y1 - along * dy) - width / 2
}

/** @type {(left: number, top: number, right: number, bottom: number, rounding: number) => Shape} */
export const box = (left, top, right, bottom, rounding) => (x, y) => {
  const dx = Math.max(left - x, x - right) + rounding
  const dy = Math.max(top - y, y - bottom) + rounding
  return Math.hypot(Math.max(dx, 0), Math.max(dy, 0)) + Math.min(Math.max(dx, dy), 0) - rounding
}

/**
 * A regular polygon that stands on one side. `reach` is the distance from its centre to a side.
 * @type {(sides: number, cx: number, cy: number, reach: number, rounding: number) => Shape}
 */
export const polygon = (sides, cx, cy, reach, rounding) => (x, y) => {
  const sector = (2 * Math.PI) / sides
  const angle = Math.atan2(x - cx, y - cy)
  const offCentre = Math.abs(angle - Math.round(angle / sector) * sector)
  const distance = Math.hypot(x - cx, y - cy)
  const inner = reach - rounding
  const out = distance * Math.cos(offCentre) - inner
  const along = distance * Math.sin(offCentre) - inner * Math.tan(sector / 2)
  return (along > 0 ? Math.hypot(out, along) : out) - rounding
}
