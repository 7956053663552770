import type { AlarmState, SessionView } from '../view/snapshot.ts'
import { needsUser } from './dot.ts'

const BURST_WINDOW_MS = 10_000
const WAKE_HOLD_MS = 60_000
/** An episode can leave the list and return, as when a remote reconnects. */
const ENDED_EPISODES_KEPT = 1000

/** More alarms at once than this become one summary. */
export const BURST_LIMIT = 3

/** A session that needs the user. */
export type Alarm = SessionView & { state: AlarmState; episode: string }

export const isOpenAlarm = (session: SessionView): session is Alarm =>
  session.episode !== undefined && needsUser(session)

export type Notice =
  | { kind: 'alarm'; id: string; session: Alarm }
  /** Two or more, most pressing first, and never a dangerous one. */
  | { kind: 'summary'; id: string; sessions: Alarm[] }

interface Showing {
  id: string
  at: number
  episodes: string[]
  role: 'dangerous' | 'single' | 'summary'
}

export interface NoticeState {
  told: ReadonlySet<string>
  showing: readonly Showing[]
}

export const NO_NOTICES: NoticeState = { told: new Set(), showing: [] }

export interface NoticeInput {
  now: number
  wokeAt?: number
  /** Most pressing first. */
  alarms: readonly Alarm[]
  /** False for an alarm that must wait. It is asked again each time, so the alarm is not lost. */
  mayTell(alarm: Alarm): boolean
}

export interface NoticePlan {
  state: NoticeState
  withdraw: string[]
  show: Notice[]
  /** When a held alarm falls due. */
  nextAt?: number
}

/** False once the clock has been set back past `from`, so that no wait grows longer by it. */
export const isWithin = (ms: number, from: number, now: number): boolean => now >= from && now < from + ms

/** Faults just after a wake are mostly the network coming back. */
export function wakeHoldEnd(alarm: Alarm, now: number, wokeAt: number | undefined): number | undefined {
  const held = wokeAt !== undefined && isFault(alarm) && isWithin(WAKE_HOLD_MS, wokeAt, now)
  return held ? wokeAt + WAKE_HOLD_MS : undefined
}

const isFault = (alarm: Alarm) => alarm.state === 'stuck' || alarm.state === 'erroring'

const single = (session: Alarm): Notice => ({ kind: 'alarm', id: session.episode, session })

const episodesOf = (notice: Notice) =>
  notice.kind === 'alarm' ? [notice.session.episode] : notice.sessions.map(({ episode }) => episode)

function toShowing(notice: Notice, at: number): Showing {
  const role =
    notice.kind === 'summary' ? 'summary' : notice.session.state === 'dangerous' ? 'dangerous' : 'single'
  return { id: notice.id, at, episodes: episodesOf(notice), role }
}

interface Grouping {
  show: Notice[]
  replaced: readonly Showing[]
  nextAt?: number
}

function group(ready: Alarm[], showing: readonly Showing[], input: NoticeInput): Grouping {
  const { now, wokeAt = Number.NEGATIVE_INFINITY, alarms } = input
  const [first] = ready
  if (!first) return { show: [], replaced: [] }

  const recent = showing.filter(({ role, at }) => role !== 'dangerous' && isWithin(BURST_WINDOW_MS, at, now))
  // While a burst goes on, its summary is renewed once per window and not once per alarm.
  const running = recent.find(({ role }) => role === 'summary')
  if (running) return { show: [], replaced: [], nextAt: running.at + BURST_WINDOW_MS }

  const renewed = showing.filter(
    ({ role, at }) => role === 'summary' && ready.some(({ since }) => since < at + BURST_WINDOW_MS),
  )
  const heldOverWake = ready.filter((alarm) => isFault(alarm) && alarm.since < wokeAt + WAKE_HOLD_MS)
  if (renewed.length === 0 && heldOverWake.length < 2 && recent.length + ready.length <= BURST_LIMIT) {
    return { show: ready.map(single), replaced: [] }
  }
  const replaced = [...renewed, ...recent]
  const folded = new Set(replaced.flatMap(({ episodes }) => episodes))
  const sessions = alarms.filter((alarm) => ready.includes(alarm) || folded.has(alarm.episode))
  return { show: [{ kind: 'summary', id: `summary:${first.episode}`, sessions }], replaced }
}

function remember(told: ReadonlySet<string>, episodes: string[], open: Set<string>): ReadonlySet<string> {
  if (episodes.length === 0) return told
  const all = [...new Set([...told, ...episodes])]
  return new Set(all.filter((episode, i) => open.has(episode) || i >= all.length - ENDED_EPISODES_KEPT))
}

/** What to show and withdraw, given what has been. Each episode is announced once. */
export function planNotices(state: NoticeState, input: NoticeInput): NoticePlan {
  const { now, wokeAt, alarms } = input
  const open = new Set(alarms.map(({ episode }) => episode))
  const stillTrue = state.showing.filter(({ episodes }) => episodes.some((episode) => open.has(episode)))

  const due = alarms.filter((alarm) => !state.told.has(alarm.episode) && input.mayTell(alarm))
  const holdEnds = due.flatMap((alarm) => wakeHoldEnd(alarm, now, wokeAt) ?? [])
  const ready = due.filter((alarm) => alarm.state !== 'dangerous' && !wakeHoldEnd(alarm, now, wokeAt))
  const grouping = group(ready, stillTrue, input)

  const show = [...due.filter(({ state }) => state === 'dangerous').map(single), ...grouping.show]
  const kept = stillTrue.filter((notice) => !grouping.replaced.includes(notice))
  return {
    state: {
      told: remember(state.told, show.flatMap(episodesOf), open),
      showing: [...kept, ...show.map((notice) => toShowing(notice, now))],
    },
    withdraw: state.showing.filter((notice) => !kept.includes(notice)).map(({ id }) => id),
    show,
    nextAt: earliest([...holdEnds, grouping.nextAt]),
  }
}

export function earliest(times: readonly (number | undefined)[]): number | undefined {
  const known = times.filter((time) => time !== undefined)
  return known.length > 0 ? Math.min(...known) : undefined
}
