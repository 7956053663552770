// Redraws everything in assets/: `node scripts/icons/draw.mjs`. The results are committed.

import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { icns, ico, png } from './images.mjs'
import { box, disc, outline, polygon, stroke, union, without } from './shapes.mjs'

/** @typedef {import('./images.mjs').Layer} Layer */

const GREEN = '#22c55e'
const BLUE = '#3b82f6'
const WHITE = '#ffffff'
const INK = '#1c1f26'
/** Has a contrast of 3 to 1 against both a light bar and a dark one. */
const GREY = '#84888f'

const RING = outline(disc(8, 8, 4.25), 1.5)

/** @type {Record<string, Layer[]>} */
const ALARMS = {
  waiting: [
    { shape: union(disc(8, 8, 6), box(2, 8, 8, 14, 0.75)), colour: BLUE },
    { shape: union(box(5, 5, 7, 11, 0.5), box(9, 5, 11, 11, 0.5)), colour: WHITE },
  ],
  done: [
    { shape: disc(8, 8, 6), colour: BLUE },
    { shape: union(stroke(5.2, 8.2, 7.1, 10.1, 1.8), stroke(7.1, 10.1, 10.7, 6.1, 1.8)), colour: WHITE },
  ],
  trouble: [
    { shape: polygon(3, 8, 9.25, 4.75, 1.4), colour: '#f59e0b' },
    { shape: union(box(7, 5, 9, 10, 0.75), box(7, 11, 9, 13, 0.9)), colour: INK },
  ],
  dangerous: [
    { shape: polygon(8, 8, 8, 7, 1), colour: '#f43f5e' },
    { shape: box(4, 7, 12, 9, 0.5), colour: WHITE },
  ],
}

/** @type {Record<string, Layer[]>} */
const STATES = {
  idle: [{ shape: RING, colour: GREY }],
  running: [{ shape: disc(8, 8, 4), colour: GREEN, opacity: 0.75 }],
  ...ALARMS,
}

/** @type {Layer[]} */
const APP_ICON = [
  { shape: box(1.5, 1.5, 14.5, 14.5, 2.9), colour: INK },
  { shape: outline(disc(8, 8, 4.5), 0.4), colour: GREEN, opacity: 0.25 },
  { shape: outline(disc(8, 8, 3.3), 0.45), colour: GREEN, opacity: 0.55 },
  { shape: disc(8, 8, 2.1), colour: GREEN },
]

/** Each has a corner of its own, where `room` is cut out of the icon. The cross says that Beckon itself has a problem. */
const BADGES = {
  problem: {
    shape: union(stroke(11.87, 0.87, 15.13, 4.13, 1.4), stroke(15.13, 0.87, 11.87, 4.13, 1.4)),
    room: disc(13.5, 2.5, 3.6),
  },
  snoozed: {
    shape: union(box(11, 11, 16, 12.2, 0.3), stroke(15.2, 11.9, 11.8, 15.1, 1.2), box(11, 14.8, 16, 16, 0.3)),
    room: box(10, 10, 18, 18, 1.5),
  },
}

/**
 * An icon with each combination of badges, by name: `idle`, `idle-problem`, `idle-snoozed`, `idle-problem-snoozed`.
 * @type {(name: string, plain: Layer[], colour: string) => [string, Layer[]][]}
 */
function withBadges(name, plain, colour) {
  const icons = new Map([[name, plain]])
  for (const [badge, { shape, room }] of Object.entries(BADGES)) {
    for (const [base, layers] of [...icons]) {
      const cleared = layers.map((layer) => ({ ...layer, shape: without(layer.shape, room) }))
      icons.set(`${base}-${badge}`, [...cleared, { shape, colour }])
    }
  }
  return [...icons]
}

/** @type {(name: string, bytes: Buffer) => void} */
function save(name, bytes) {
  const file = join(import.meta.dirname, '../../assets', name)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, bytes)
}

/** @type {(name: string, layers: Layer[]) => void} */
function saveTrayPngs(name, layers) {
  save(`tray/${name}.png`, png(layers, 16))
  save(`tray/${name}@2x.png`, png(layers, 32))
}

for (const [state, plain] of Object.entries(STATES)) {
  for (const [name, layers] of withBadges(state, plain, GREY)) {
    saveTrayPngs(name, layers)
    save(`tray/${name}.ico`, ico(layers, [16, 20, 24, 32]))
  }
}

// macOS tints an image to suit the menu bar if it is black and its name ends in Template.
const template = [{ shape: RING, colour: '#000000' }]
for (const [name, layers] of withBadges('idle', template, '#000000')) saveTrayPngs(`${name}Template`, layers)

for (const [state, layers] of Object.entries(ALARMS)) save(`notification/${state}.png`, png(layers, 48))

save('icon.png', png(APP_ICON, 512))
save('icon.ico', ico(APP_ICON, [16, 24, 32, 48, 256]))
save('icon.icns', icns(APP_ICON))
