import type { EventLine } from '../../engine/findings/types.ts'
import { insightWords } from '../../text/findings/index.ts'
import { formatClock } from '../../text/format.ts'
import { ask } from '../bridge.ts'
import { usePage, useRelativePaths } from '../context.ts'
import type { Point } from '../contract.ts'
import { useLoaded } from '../hooks.ts'

const EACH_SIDE = 4

export function EventsAround({ sessionKey, point }: { sessionKey: string; point: Point }) {
  const { words } = usePage()
  const shorten = useRelativePaths(sessionKey)
  const { status, value: lines } = useLoaded(() => ask('eventsAround', sessionKey, point), point.at)
  if (!lines?.length) {
    const notes = { loading: words.loading, failed: words.session.unreadable, ready: words.session.noEvents }
    return <p class="events secondary">{notes[status]}</p>
  }
  const focus = lines.findIndex((line) => line.focus)
  return (
    <ol class="events" aria-label={words.session.around}>
      {lines.slice(Math.max(0, focus - EACH_SIDE), focus + EACH_SIDE + 1).map((line) => (
        <Event key={`${line.ref.offset}:${line.ref.index}`} line={{ ...line, text: shorten(line.text) }} />
      ))}
    </ol>
  )
}

function Event({ line }: { line: EventLine }) {
  const { language } = usePage()
  const { title, detail } = insightWords(language).eventLine(line)
  return (
    <li aria-current={line.focus} data-outcome={line.outcome}>
      <time>{formatClock(line.ref.at, language, { seconds: true })}</time>
      <p>
        <span class="what">{title}</span> <bdi>{detail}</bdi>
      </p>
    </li>
  )
}
