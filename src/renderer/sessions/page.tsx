import { useEffect, useState } from 'preact/hooks'
import { needsUser } from '../../engine/notify/dot.ts'
import { groupOf, inListOrder } from '../../engine/view/session-list.ts'
import type { SessionView } from '../../engine/view/snapshot.ts'
import { describeSession } from '../../text/verdicts/index.ts'
import { type Route, usePage } from '../context.ts'
import { Folders } from '../folders.tsx'
import { Frame } from '../frame.tsx'
import { useWindowEvent } from '../hooks.ts'
import { Icon, StateMark } from '../icons.tsx'
import { SidecarOffer } from '../notes/offer.tsx'
import { Problems } from '../problems.tsx'
import { Footer } from './footer.tsx'
import { SessionRow } from './row.tsx'
import { calmWords, Notices, Summary } from './summary.tsx'

/** Enough to fill the window with rows of one line. The others are drawn after the first paint, which then need not wait for them. */
const FIRST_ROWS = 18

export function SessionsPage({ cameFrom }: { cameFrom?: Route }) {
  const { snapshot, words, language, now } = usePage()
  const current = inListOrder(snapshot.sessions.filter((session) => groupOf(session) !== 'earlier'))
  const earlier = snapshot.sessions.filter((session) => groupOf(session) === 'earlier')
  const lastOpened = cameFrom?.view === 'session' ? cameFrom.key : undefined
  const [unfolded, setUnfolded] = useState(earlier.some(({ key }) => key === lastOpened))
  const [isPainted, setPainted] = useState(cameFrom !== undefined)
  useEffect(() => setPainted(true), [])
  const pressing = current.find(needsUser)
  const isCalm = current.length > 0 && !pressing && snapshot.problems.length === 0
  useWindowEvent('keydown', moveBetweenRows)

  const rows = (sessions: SessionView[]) => (
    <ul class="sessions">
      {sessions.map((session) => (
        <SessionRow key={session.key} session={session} focusFirst={session.key === lastOpened} />
      ))}
    </ul>
  )
  return (
    <Frame
      header={current.length > 0 && <Summary />}
      footer={<Footer focusSettings={cameFrom?.view === 'settings'} />}
    >
      {current.length === 0 && <h1 class="unseen">{words.sessions}</h1>}
      <Notices />
      <p class="unseen" role="status">
        {pressing && describeSession(pressing, language, now).headline}
      </p>
      {current.length > 0 ? (
        rows(isPainted ? current : current.slice(0, FIRST_ROWS))
      ) : (
        <NothingCurrent hasEarlier={earlier.length > 0} />
      )}
      <Problems />
      {earlier.length > 0 && (
        <div class="earlier">
          <button
            type="button"
            class="fold"
            data-row
            aria-expanded={unfolded}
            onClick={() => setUnfolded(!unfolded)}
          >
            <Icon name="forward" />
            {words.earlier(earlier.length)}
          </button>
          {unfolded && rows(earlier)}
        </div>
      )}
      {isCalm && <SidecarOffer />}
    </Frame>
  )
}

function NothingCurrent({ hasEarlier }: { hasEarlier: boolean }) {
  const { snapshot, words } = usePage()
  const { noSessions, hint } = words.empty
  return (
    <>
      <div class="empty">
        <StateMark state="idle" />
        <p class="what">{hasEarlier ? calmWords(snapshot, words) : noSessions}</p>
        {!hasEarlier && <p class="secondary">{hint}</p>}
      </div>
      {!hasEarlier && <Folders />}
    </>
  )
}

function moveBetweenRows(event: KeyboardEvent): void {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
  event.preventDefault()
  const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')]
  const here = rows.findLastIndex((row) => row.parentElement?.contains(document.activeElement))
  rows.at(event.key === 'ArrowDown' ? (here + 1) % rows.length : Math.max(here, 0) - 1)?.focus()
}
