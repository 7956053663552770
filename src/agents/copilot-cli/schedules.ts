import type { EventBody } from '../../engine/events/events.ts'
import { MINUTE } from '../../engine/time.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Row } from '../agent.ts'
import { asNumber, asText } from '../shared/fields.ts'
import { nextMatch, TIMERS_KEPT, type Timer, Timers } from '../shared/timers.ts'

/** The id of the schedule whose tick a `user.message` is. */
export const scheduleOf = ({ source }: Row): string | undefined =>
  /^schedule-(\d+)$/.exec(asText(source) ?? '')?.[1]

const joinsTurn = ({ delivery }: Row): boolean => delivery === 'steering'

/** How far the clocks of a time zone are ahead of this machine's. */
function leadOf(timeZone: string | undefined, at: number): number {
  try {
    const there = Date.parse(new Date(at).toLocaleString('en-US', { timeZone, hourCycle: 'h23' }))
    return Math.round((there - at) / MINUTE) * MINUTE || 0
  } catch {
    return 0
  }
}

function nextTick({ intervalMs, cron, tz }: Row, after: number): Timer {
  if (typeof intervalMs === 'number') return { dueAt: after + intervalMs }
  const lead = leadOf(asText(tz), after)
  const match = nextMatch(asText(cron) ?? '', after + lead)
  // Another zone's summer time may begin or end before the tick.
  return { dueAt: match ? match - lead : 0, isEstimate: lead !== 0 }
}

/** The prompts of `/every`, `/after` and the tool `manage_schedule`. */
export class Schedules extends Timers {
  protected override readonly endsWithProcess = true
  /** Those that repeat at fixed times. The model sets each tick of a self-paced one. */
  readonly #repeating = new RecentMap<string, Row>(TIMERS_KEPT)
  /** Those that were set, or that started a turn, since the user last started one. */
  readonly #current = new RecentMap<string, true>(TIMERS_KEPT)
  readonly #tickedInTurn = new Set<string>()

  readRow(type: unknown, data: Row, at: number): void {
    if (type === 'session.schedule_created') this.#create(String(data.id), data, at)
    else if (type === 'session.schedule_rearmed')
      this.set(String(data.id), { dueAt: asNumber(data.nextRunAt) ?? 0 })
    else if (type === 'session.schedule_cancelled') this.#cancel(String(data.id))
    else if (type === 'user.message') this.#tick(scheduleOf(data), joinsTurn(data))
    // A resumed session lists its schedules, but does not run them while it is left alone.
    else if (type === 'session.shutdown') for (const id of [...this.pending.keys()]) this.end(id)
  }

  /** Takes each event of the main agent, with its row's data, before the engine does. */
  follow({ kind }: EventBody, data: Row, at: number): void {
    if (kind === 'prompt' && !joinsTurn(data)) this.#current.clear()
    if (kind !== 'turn-end') return
    // An interval counts from the end of its tick.
    for (const [id, schedule] of this.#repeating)
      if (this.#tickedInTurn.has(id)) this.set(id, nextTick(schedule, at))
    this.#tickedInTurn.clear()
  }

  #create(id: string, data: Row, at: number): void {
    const dueAt = asNumber(data.at)
    if (data.recurring !== false && !data.selfPaced && !dueAt) this.#repeating.set(id, data)
    this.#current.set(id, true)
    this.set(id, dueAt ? { dueAt } : nextTick(data, at))
  }

  #cancel(id: string): void {
    this.#repeating.delete(id)
    this.end(id)
  }

  #tick(id: string | undefined, isMidTurn: boolean): void {
    if (id === undefined) return
    if (!isMidTurn) this.#current.set(id, true)
    // Copilot cancels a spent schedule only after the turn, when that would look like the user's doing.
    if (!this.#repeating.has(id)) this.end(id)
    // An older schedule that cuts into the user's turn must not hold back the answer.
    else if (this.#current.has(id)) this.#tickedInTurn.add(id)
  }
}
