import type { EventBody, Tokens } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { asNumber, asText, isRow } from '../shared/fields.ts'
import { retryFailure } from './api-errors.ts'

/** Other sources, such as naming the session, are no step of the conversation. */
const CONVERSATION_SOURCE = /^(?:repl_main_thread|sdk|agent:)/

export const isConversationRequest = (row: Row): boolean =>
  CONVERSATION_SOURCE.test(asText(row.querySource) ?? 'sdk')

const tokensOf = (usage: Row): Tokens => ({
  input: asNumber(usage.input_tokens) ?? 0,
  output: asNumber(usage.output_tokens) ?? 0,
  cacheRead: asNumber(usage.cache_read_input_tokens) ?? 0,
  cacheWrite: asNumber(usage.cache_creation_input_tokens) ?? 0,
})

/** One conversation's attempts at the model, and the tokens of each reply. */
export class ModelRequests {
  #unanswered: { digest: unknown; isRetryAnnounced?: boolean } | undefined
  #replyId: unknown
  #outputCounted = 0
  #requestsLogged = 0

  constructor(private readonly send: (event: EventBody) => void) {}

  /** Whether this release logs each request as it is made. */
  get areLogged(): boolean {
    return this.#requestsLogged > 0
  }

  /** Names the reply under way. A call can start before any row gives that reply's id. */
  get replyId(): string | undefined {
    return this.areLogged ? `request ${this.#requestsLogged}` : asText(this.#replyId)
  }

  /** A failed attempt leaves no row: a retry shows only as a request that adds no message to the last. */
  readRequest(row: Row): void {
    const last = this.#unanswered
    const digest = row.requestDigest ?? row.cutRequestDigest
    const addsNothing = Array.isArray(row.tail) && row.tail.length === 0
    this.#unanswered = { digest }
    this.#requestsLogged++
    if (!last || !(addsNothing || (digest !== undefined && digest === last.digest)))
      this.send({ kind: 'request' })
    else if (!last.isRetryAnnounced) this.send({ kind: 'retry' })
  }

  readError(row: Row): void {
    if (this.#unanswered) this.#unanswered.isRetryAnnounced = true
    this.send({ kind: 'retry', failure: retryFailure(row), delayMs: asNumber(row.retryInMs) })
  }

  /** Whether this is the first row of a reply, each block of which has its own. */
  isNewReply({ id }: Row): boolean {
    return id === undefined || id !== this.#replyId
  }

  /** Every row of a reply repeats its usage, and in older releases the output count grows from row to row. */
  readReply(message: Row): void {
    const continues = !this.isNewReply(message)
    this.#unanswered = undefined
    this.#replyId = message.id
    if (!isRow(message.usage)) return
    const tokens = tokensOf(message.usage)
    const output = tokens.output - this.#outputCounted
    if (continues && output <= 0) return
    this.#outputCounted = tokens.output
    if (continues)
      this.send({ kind: 'usage', tokens: { input: 0, output, cacheRead: 0, cacheWrite: 0 }, continues })
    else this.send({ kind: 'usage', tokens })
  }

  /** The next request is no retry, even if the last had no reply. */
  forgetRequest(): void {
    this.#unanswered = undefined
  }
}
