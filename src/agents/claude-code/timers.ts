import { parseCronExpression } from 'cron-schedule'
import type { ToolCall } from '../../engine/events/events.ts'
import { SECOND } from '../../engine/time.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asRows, asText } from '../shared/fields.ts'
import type { Send } from '../shared/open-calls.ts'

/** A session has one wake-up at most, and its result gives it no id. */
const WAKE_UP = 'wake-up'
/** A tick can be logged this long before its time. */
const EARLY_MS = 5 * SECOND
/** Claude Code may spread timers by firing them this much early. */
const JITTER_MS = 90 * SECOND

interface Timer {
  dueAt: number
  /** Older releases do not log when a job first fires. */
  isEstimate?: boolean
  /** `offsetMs`: how long after each match of `cron` the job fires. It also absorbs a difference in time zone. */
  repeat?: { cron: string; offsetMs: number; until: number }
}

function nextMatch(cron: string, after: number): number | undefined {
  try {
    return parseCronExpression(cron).getNextDate(new Date(after)).getTime()
  } catch {
    return undefined
  }
}

/** One session's wake-up and cron jobs. The log gives only a job's first time, so later ones are worked out. */
export class Timers {
  readonly #timers = new RecentMap<string, Timer>(64)

  constructor(private readonly send: Send) {}

  readResult({ tool, args }: ToolCall, details: Row, at: number): void {
    const id = asText(details.id) ?? ''
    if (tool === 'CronCreate') this.#createJob(id, asText(asRow(args).cron) ?? '', details, at)
    else if (tool === 'CronDelete') this.#end(id || (asText(asRow(args).id) ?? ''))
    else if (tool === 'ScheduleWakeup') this.#set(WAKE_UP, { dueAt: asNumber(details.scheduledFor) ?? 0 })
  }

  /** A turn has started with no prompt. Not every release logs which timer started it. */
  fireDue(startedAt: number, isTick: boolean): void {
    const soonest = Math.min(...Array.from(this.#timers.values(), ({ dueAt }) => dueAt))
    const at = isTick && soonest - startedAt <= JITTER_MS ? Math.max(startedAt, soonest) : startedAt
    for (const [id, timer] of [...this.#timers]) {
      if (timer.dueAt > at + EARLY_MS) continue
      const { repeat } = timer
      const match = repeat && at < repeat.until && nextMatch(repeat.cron, at + EARLY_MS - repeat.offsetMs)
      if (repeat && match) this.#set(id, { ...timer, dueAt: match + repeat.offsetMs })
      else this.#end(id)
    }
  }

  /** A `session_cron_carry` attachment lists the timers that are left after Esc or an exit. */
  keepOnly(tasks: unknown): void {
    const left = asRows(tasks).map(({ id }) => (this.#timers.has(asText(id) ?? '') ? id : WAKE_UP))
    for (const id of [...this.#timers.keys()]) if (!left.includes(id)) this.#end(id)
  }

  #createJob(id: string, cron: string, details: Row, at: number): void {
    const match = nextMatch(cron, at)
    const logged = asNumber(details.nextFireAt)
    const dueAt = logged ?? match ?? 0
    const until = at + (asNumber(details.maxAgeMs) ?? Infinity)
    const repeat = match && details.recurring !== false ? { cron, offsetMs: dueAt - match, until } : undefined
    this.#set(id, { dueAt, repeat, isEstimate: logged === undefined })
  }

  #set(id: string, timer: Timer): void {
    const { dueAt, isEstimate } = timer
    if (dueAt > 0) {
      this.#timers.set(id, timer)
      this.send({ kind: 'timer-set', id, dueAt, isEstimate })
    } else {
      this.#end(id)
    }
  }

  #end(id: string): void {
    if (this.#timers.delete(id)) this.send({ kind: 'timer-end', id })
  }
}
