import { useState } from 'preact/hooks'
import type { EventRef } from '../../engine/events/events.ts'
import { type HitRate, isDoubtful } from '../../engine/view/notes.ts'
import { formatPercent } from '../../text/format.ts'
import { SIDECAR_WORDS } from '../../text/notes/index.ts'
import { visible } from '../../text/visible.ts'
import { usePage } from '../context.ts'
import { EventsAround } from '../session/events.tsx'

/** Marked as a note, so that a model's words never pass for Beckon's own. */
export function NowLine({ sessionKey }: { sessionKey: string }) {
  const { currentNotes, language } = usePage()
  const note = currentNotes[sessionKey]
  if (!note) return null
  const words = SIDECAR_WORDS[language].note
  return (
    <p class="now" data-doubtful={isDoubtful(note)}>
      <span class="badge">{words.label}</span> <bdi>{visible(note.now)}</bdi>
      {isDoubtful(note) && <span class="unseen"> ({words.unsure})</span>}
    </p>
  )
}

/** The events around one of these points, with a choice where there are several. */
export function Anchors({ sessionKey, points }: { sessionKey: string; points: EventRef[] }) {
  const words = SIDECAR_WORDS[usePage().language].note
  const [picked, setPicked] = useState(0)
  const point = points[picked]
  return (
    <>
      {points.length > 1 && (
        <div class="anchors">
          {points.map(({ offset, index }, i) => (
            <button
              key={`${offset}:${index}`}
              type="button"
              class="link"
              aria-pressed={i === picked}
              onClick={() => setPicked(i)}
            >
              {words.anchor(i + 1)}
            </button>
          ))}
        </div>
      )}
      {point && <EventsAround key={picked} sessionKey={sessionKey} point={point} />}
    </>
  )
}

export function HitRateLine({ rate: { hit, baseline, count } }: { rate: HitRate }) {
  const { language } = usePage()
  const percent = (share: number) => formatPercent(share, language)
  return (
    <p class="hit-rate secondary">
      {SIDECAR_WORDS[language].note.hitRate(percent(hit), percent(baseline), count)}
    </p>
  )
}
