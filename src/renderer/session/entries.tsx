import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { EventRef } from '../../engine/events/events.ts'
import { formatClock } from '../../text/format.ts'
import { usePage, useRelativePaths } from '../context.ts'
import { Anchors } from '../notes/parts.tsx'

const SHOWN_AT_FIRST = 5

/** Something that happened in the log, and opens to show the events around it. Its text must already be `visible`. */
export interface Entry {
  id: string
  at: number
  /** Only a note has more than one. */
  points: EventRef[]
  title: string
  detail?: string
  /** `user`: the user's own doing. The two levels are trouble. */
  tone: 'plain' | 'user' | 'warning' | 'critical' | 'note' | 'fork'
  /** Before the title. */
  badge?: string
  /** After it. */
  tag?: string
  doubtful?: boolean
}

export function Entries({
  sessionKey,
  entries,
  kind,
}: {
  sessionKey: string
  entries: Entry[]
  kind: string
}) {
  const { words } = usePage()
  const shorten = useRelativePaths(sessionKey)
  const [openId, setOpenId] = useState<string>()
  const [showAll, setShowAll] = useState(false)
  // Folding away a single entry would save no room.
  const shown = showAll || entries.length <= SHOWN_AT_FIRST + 1 ? entries.length : SHOWN_AT_FIRST
  return (
    <>
      <ol class={`entries ${kind}`}>
        {entries.slice(0, shown).map((entry, index) => (
          <li key={entry.id} data-tone={entry.tone} data-doubtful={entry.doubtful}>
            <EntryButton
              entry={{ ...entry, detail: entry.detail && shorten(entry.detail) }}
              open={entry.id === openId}
              takesFocus={showAll && index === SHOWN_AT_FIRST}
              onClick={() => setOpenId(entry.id === openId ? undefined : entry.id)}
            />
            {entry.id === openId && <Anchors sessionKey={sessionKey} points={entry.points} />}
          </li>
        ))}
      </ol>
      {shown < entries.length && (
        <button type="button" class="link more" onClick={() => setShowAll(true)}>
          {words.showMore(entries.length - shown)}
        </button>
      )}
    </>
  )
}

interface EntryButtonProps {
  entry: Entry
  open: boolean
  /** It stands where the button that revealed it was. */
  takesFocus: boolean
  onClick(): void
}

function EntryButton({ entry, open, takesFocus, onClick }: EntryButtonProps) {
  const { language, now } = usePage()
  const button = useRef<HTMLButtonElement>(null)
  useLayoutEffect(() => {
    if (takesFocus) button.current?.focus()
  }, [])
  return (
    <button type="button" class="entry" ref={button} aria-expanded={open} onClick={onClick}>
      <span class="what">
        {entry.badge && <span class="badge">{entry.badge}</span>} {entry.title}{' '}
        {entry.tag && <span class="tag">{entry.tag}</span>}
      </span>{' '}
      <time>{formatClock(entry.at, language, { now })}</time>{' '}
      {entry.detail && <span class="detail">{entry.detail}</span>}
    </button>
  )
}
