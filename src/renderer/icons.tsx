import type { ShownState } from '../engine/notify/dot.ts'

const BELL = 'M4 11V7a4 4 0 0 1 8 0v4l1 1.25H3ZM7 14.25h2'

const STROKES = {
  back: 'm10 3.5-4.5 4.5 4.5 4.5',
  forward: 'm6.5 4.5 3.5 3.5-3.5 3.5',
  bell: BELL,
  muted: `${BELL}M2.5 2l11.5 12`,
  problem: 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5M8 5v3.5M8 11v.01',
}

export function Icon({ name }: { name: keyof typeof STROKES }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={STROKES[name]} />
    </svg>
  )
}

const TROUBLE = {
  shape: 'M6.8 2.6a1.4 1.4 0 0 1 2.4 0l5.3 9.3a1.4 1.4 0 0 1-1.2 2.1H2.7a1.4 1.4 0 0 1-1.2-2.1Z',
  sign: 'M8 6v3M8 11.6v.01',
}

/** The tray's own shapes, so that no state is told by colour alone. */
const MARKS: Record<ShownState, { shape: string; sign?: string }> = {
  dangerous: { shape: 'M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3Z', sign: 'M5 8h6' },
  erroring: TROUBLE,
  stuck: TROUBLE,
  waiting: { shape: 'M2 8a6 6 0 1 1 6 6H2.75a.75.75 0 0 1-.75-.75Z', sign: 'M6.25 6v4M9.75 6v4' },
  done: { shape: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2', sign: 'm5.4 8.2 1.8 1.8 3.4-3.8' },
  running: { shape: 'M8 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8' },
  idle: { shape: 'M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m0 1.5a3 3 0 1 1 0 6 3 3 0 0 1 0-6' },
}

export function StateMark({ state }: { state: ShownState }) {
  const { shape, sign } = MARKS[state]
  return (
    <svg
      class="mark"
      data-state={state === 'done' ? 'waiting' : state}
      viewBox="0 0 16 16"
      aria-hidden="true"
    >
      <path class="mark-shape" d={shape} />
      {sign && <path class="mark-sign" d={sign} />}
    </svg>
  )
}
