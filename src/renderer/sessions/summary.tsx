import { groupOf } from '../../engine/view/session-list.ts'
import type { Snapshot } from '../../engine/view/snapshot.ts'
import type { PopoverWords } from '../../text/en/popover.ts'
import { limitWarnings } from '../../text/verdicts/index.ts'
import { usePage } from '../context.ts'

const COUNTED = ['blocked', 'done', 'stopped', 'running'] as const

/** "2 need you · 1 done · 3 running" */
export function Summary() {
  const { snapshot, words } = usePage()
  const groups = snapshot.sessions.map(groupOf)
  const parts = COUNTED.filter((group) => groups.includes(group)).map((group) =>
    words.summary[group](groups.filter((each) => each === group).length),
  )
  return <h1 class="summary">{parts.join(' · ') || calmWords(snapshot, words)}</h1>
}

/** With a problem, some session may be going unwatched, so there is no all-clear. */
export const calmWords = ({ problems }: Snapshot, { empty }: PopoverWords): string =>
  problems.length === 0 ? empty.nothingNeeded : empty.nothingRunning

/** What holds for more than one session. */
export function Notices() {
  const { snapshot, language, now, isDemo, words } = usePage()
  const notices = [...(isDemo ? [words.demo] : []), ...limitWarnings(snapshot.sessions, language, now)]
  return notices.map((notice) => (
    <p key={notice} class="notice secondary">
      {notice}
    </p>
  ))
}
