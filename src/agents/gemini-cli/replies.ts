import type { EventBody, Failure, Tokens, ToolCall } from '../../engine/events/events.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asRows, asText, contentText, isRow } from '../shared/fields.ts'
import type { ToolContext } from '../shared/tool-table.ts'
import { describeCall, isFinished, resultEvents } from './calls.ts'
import { type Turns, timeOf } from './turns.ts'

interface SeenReply {
  hasTokens: boolean
  /** By id. A call that has had its result is undefined. */
  calls: Map<unknown, ToolCall | undefined>
}

/** `input` includes the cached tokens, and thoughts are counted apart from `output`. */
function tokensOf(tokens: Row): Tokens {
  const count = (name: string) => asNumber(tokens[name]) ?? 0
  return {
    input: Math.max(0, count('input') - count('cached')) + count('tool'),
    output: count('output') + count('thoughts'),
    cacheRead: count('cached'),
    cacheWrite: 0,
  }
}

/** A sub-agent hands in its answer by calling this tool. */
const isHandIn = ({ name }: Row): boolean => name === 'complete_task'

const handIn = ({ args }: Row): EventBody[] => [
  { kind: 'text', text: Object.values(asRow(args)).map(asText).find(Boolean) ?? '' },
  { kind: 'turn-end', outcome: 'completed' },
]

/** The model's replies. Each is logged again, whole, whenever it gains a call or a result. */
export class Replies {
  /**
   * Whether the release logs a call before it has ended, as 0.61 and older do not. Only then does a reply with
   * no calls end the turn. Rows carry no version, so this is `likely` until a call has shown it.
   */
  logsOpenCalls: 'yes' | 'likely' | 'no' = 'no'
  /** Why the next reply is incomplete. */
  cutShortBy?: Failure
  readonly #seen = new RecentMap<unknown, SeenReply>(64)
  readonly #turns: Turns
  readonly #context: ToolContext

  constructor(turns: Turns, context: ToolContext) {
    this.#turns = turns
    this.#context = context
  }

  get hasOpenCall(): boolean {
    return [...this.#seen.values()].some(({ calls }) => [...calls.values()].some(Boolean))
  }

  isCopy({ id }: Row): boolean {
    return this.#seen.has(id)
  }

  abandonCalls(): void {
    for (const { calls } of this.#seen.values()) for (const id of calls.keys()) calls.set(id, undefined)
  }

  read(row: Row): void {
    const at = timeOf(row)
    const known = this.#seen.get(row.id)
    const reply = known ?? { hasTokens: false, calls: new Map() }
    this.#seen.set(row.id, reply)
    const calls = asRows(row.toolCalls)
    // Calls that end after the user stopped the turn, or that the user made with `@file`, start no turn.
    const isAside =
      !this.#turns.isOpen && calls.length > 0 && calls.every(isFinished) && (known || !row.tokens)
    if (!known && !isAside) this.#readWords(row, at)
    if (!reply.hasTokens && isRow(row.tokens)) {
      reply.hasTokens = true
      this.#turns.send(undefined, { kind: 'usage', tokens: tokensOf(row.tokens) })
    }
    const added = calls.filter(({ id }) => !reply.calls.has(id))
    if (added.some((call) => !isFinished(call))) this.logsOpenCalls = 'yes'
    else if (added.length > 0 && this.logsOpenCalls === 'likely') this.logsOpenCalls = 'no'
    if (isAside) return
    for (const call of added) this.#open(call, reply, at, asText(row.id))
    for (const call of calls.filter(isFinished)) this.#close(call, reply)
  }

  #readWords({ content, thoughts }: Row, at: number | undefined): void {
    this.#turns.open(at)
    for (const { subject, description } of asRows(thoughts)) {
      const text = [subject, description].map(asText).filter(Boolean).join(': ')
      this.#turns.send(at, { kind: 'reasoning', text })
    }
    const text = contentText(content)
    this.#turns.send(at, { kind: 'text', text, mayEndTurn: true })
    const failure = this.cutShortBy
    this.cutShortBy = undefined
    if (failure) this.#turns.hold(at, { kind: 'turn-end', outcome: 'failed', failure })
    else if (text.trim() && this.logsOpenCalls !== 'no')
      this.#turns.hold(at, { kind: 'turn-end', outcome: 'completed' })
  }

  #open(logged: Row, reply: SeenReply, at: number | undefined, replyId: string | undefined): void {
    // The reply was not the turn's last after all.
    this.#turns.dropHeld()
    const call = isHandIn(logged) ? undefined : { ...describeCall(logged, this.#context), replyId }
    reply.calls.set(logged.id, call)
    for (const event of call ? [{ kind: 'call', call } as const] : handIn(logged)) this.#turns.send(at, event)
  }

  #close(logged: Row, { calls }: SeenReply): void {
    const call = calls.get(logged.id)
    if (!call) return
    calls.set(logged.id, undefined)
    for (const event of resultEvents(call, logged)) this.#turns.send(timeOf(logged), event)
  }
}
