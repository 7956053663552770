import type { ToolCall } from '../../engine/events/events.ts'
import { SECOND } from '../../engine/time.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asRows, asText } from '../shared/fields.ts'
import { nextMatch, Timers } from '../shared/timers.ts'

/** A session has one wake-up at most, and its result gives it no id. */
const WAKE_UP = 'wake-up'
/** Claude Code may spread timers by firing them this much early. */
const JITTER_MS = 90 * SECOND

/** One session's wake-up and cron jobs. */
export class SessionTimers extends Timers {
  readResult({ tool, args }: ToolCall, details: Row, at: number): void {
    const id = asText(details.id) ?? ''
    if (tool === 'CronCreate') this.#createJob(id, asText(asRow(args).cron) ?? '', details, at)
    else if (tool === 'CronDelete') this.end(id || (asText(asRow(args).id) ?? ''))
    else if (tool === 'ScheduleWakeup') this.set(WAKE_UP, { dueAt: asNumber(details.scheduledFor) ?? 0 })
  }

  /** A turn has started with no prompt. Not every release logs which timer started it. */
  fireDue(startedAt: number, isTick: boolean): void {
    const soonest = Math.min(...Array.from(this.pending.values(), ({ dueAt }) => dueAt))
    const at = isTick && soonest - startedAt <= JITTER_MS ? Math.max(startedAt, soonest) : startedAt
    for (const id of this.dueBy(at)) this.fire(id, at)
  }

  /** A `session_cron_carry` attachment lists the timers that are left after Esc or an exit. */
  keepOnly(tasks: unknown): void {
    const left = asRows(tasks).map(({ id }) => (this.pending.has(asText(id) ?? '') ? id : WAKE_UP))
    for (const id of [...this.pending.keys()]) if (!left.includes(id)) this.end(id)
  }

  #createJob(id: string, cron: string, details: Row, at: number): void {
    const match = nextMatch(cron, at)
    // Older releases do not log when a job first fires.
    const logged = asNumber(details.nextFireAt)
    const dueAt = logged ?? match ?? 0
    const until = at + (asNumber(details.maxAgeMs) ?? Infinity)
    const repeat = match && details.recurring !== false ? { cron, offsetMs: dueAt - match, until } : undefined
    this.set(id, { dueAt, repeat, isEstimate: logged === undefined })
  }
}
