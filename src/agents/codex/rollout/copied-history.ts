import type { Row } from '../../agent.ts'
import { asNumber, asRow, asText } from '../../shared/fields.ts'

const COPY_TAKES_MS = 1000
const UUID_V7 = /^([\da-f]{8})-([\da-f]{4})-7/
const OPENS_TURN: ReadonlySet<unknown> = new Set(['turn_context', 'user_message'])
const MAX_HELD_ROWS = 8

/** Thread and turn ids begin with the time at which they were made. */
function timeOfId(id: unknown): number | undefined {
  const [, high, low] = UUID_V7.exec(asText(id) ?? '') ?? []
  return high && low ? Number.parseInt(high + low, 16) : undefined
}

/** A fork's or sub-agent's rollout may open with a copy of its parent's, under new timestamps. */
export class CopiedHistory {
  private readonly firstOwnOrdinal: number | undefined
  private readonly forkedAt: number | undefined
  /** The current turn began before the fork, so it is a copy however long that took to write. */
  private inOlderTurn = false
  /** The start of a turn whose id does not say whose it is. It is the fork's if the copy ends on it. */
  private held: Row[] = []

  constructor(
    header: Row,
    private readonly writtenAt: number,
  ) {
    this.firstOwnOrdinal = asNumber(header.subagent_history_start_ordinal)
    this.forkedAt = timeOfId(header.id)
  }

  /** Undefined while the copy lasts. At its end, the fork's own rows so far, this one included. */
  sift(row: Row, at: number): Row[] | undefined {
    const ordinal = asNumber(row.ordinal)
    if (this.firstOwnOrdinal !== undefined && ordinal !== undefined) {
      return ordinal < this.firstOwnOrdinal ? undefined : [row]
    }
    const payload = asRow(row.payload)
    const isLate = at - this.writtenAt > COPY_TAKES_MS
    if (payload.type === 'task_started') return this.siftTurn(row, timeOfId(payload.turn_id), isLate)
    if (this.inOlderTurn) return undefined
    if (isLate) return [...this.held, row]
    if (payload.type === 'task_complete' || payload.type === 'turn_aborted') this.held = []
    const isHolding = this.held.length > 0 && this.held.length < MAX_HELD_ROWS
    if (isHolding && OPENS_TURN.has(payload.type ?? row.type)) this.held.push(row)
    return undefined
  }

  skipAhead(): void {
    this.inOlderTurn = false
    this.held = []
  }

  private siftTurn(row: Row, startedAt: number | undefined, isLate: boolean): Row[] | undefined {
    const canTell = startedAt !== undefined && this.forkedAt !== undefined
    this.inOlderTurn = canTell && startedAt < this.forkedAt
    this.held = canTell ? [] : [row]
    return (canTell ? !this.inOlderTurn : isLate) ? [row] : undefined
  }
}
