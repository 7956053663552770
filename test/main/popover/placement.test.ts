import { expect, test } from 'vitest'
import { anchorOf, place } from '../../../src/main/popover/placement.ts'

const bounds = { x: 0, y: 0, width: 1280, height: 800 }
const barAbove = { bounds, workArea: { x: 0, y: 30, width: 1280, height: 770 } }
const barBelow = { bounds, workArea: { x: 0, y: 0, width: 1280, height: 760 } }
const barLeft = { bounds, workArea: { x: 50, y: 0, width: 1230, height: 800 } }
const UNKNOWN = { x: 0, y: 0, width: 0, height: 0 }
const icon = (x, y) => ({ x, y, width: 20, height: 20 })

const placed = (screen, tray, { pointer = { x: 400, y: 400 }, height = 200 } = {}) =>
  place(anchorOf(tray, pointer, screen), screen.workArea, height)

test('it hangs centred below an icon in a menu bar', () => {
  expect(placed(barAbove, icon(890, 5))).toEqual({ x: 720, y: 36, width: 360, height: 200 })
})

test('it stands on a taskbar, and grows upwards', () => {
  expect(placed(barBelow, icon(1250, 770))).toMatchObject({ x: 914, y: 554 })
  expect(placed(barBelow, icon(1250, 770), { height: 300 })).toMatchObject({ x: 914, y: 454 })
})

test('it stands beside a bar at the side', () => {
  expect(placed(barLeft, icon(10, 740))).toMatchObject({ x: 56, y: 550 })
})

test('with no bounds for the icon, it follows a pointer on the panel, or takes the panel’s end', () => {
  expect(placed(barAbove, UNKNOWN, { pointer: { x: 600, y: 12 } })).toMatchObject({ x: 420, y: 36 })
  expect(placed(barAbove, UNKNOWN)).toMatchObject({ x: 914, y: 36 })
  expect(placed(barBelow, UNKNOWN)).toMatchObject({ x: 914, y: 554 })
})

test('it stays inside the work area, whatever its content and the icon’s bounds', () => {
  expect(placed(barAbove, icon(9000, -500), { height: 5000 })).toEqual({
    x: 914,
    y: 36,
    width: 360,
    height: 758,
  })
})

test('it works on a display left of the main one', () => {
  const left = { bounds: { ...bounds, x: -1280 }, workArea: { ...barAbove.workArea, x: -1280 } }
  expect(placed(left, icon(-30, 5))).toMatchObject({ x: -366, y: 36 })
})
