import type { EventBody, Tokens } from '../../engine/events.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asText, isRow } from '../fields.ts'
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
  #isCounted = false
  #uncounted: Row | undefined

  constructor(private readonly send: (event: EventBody) => void) {}

  /** A failed attempt leaves no row: a retry shows only as a request that adds no message to the last. */
  readRequest(row: Row): void {
    const last = this.#unanswered
    const digest = row.requestDigest ?? row.cutRequestDigest
    const addsNothing = Array.isArray(row.tail) && row.tail.length === 0
    this.#unanswered = { digest }
    if (!last || !(addsNothing || (digest !== undefined && digest === last.digest)))
      this.send({ kind: 'request' })
    else if (!last.isRetryAnnounced) this.send({ kind: 'retry' })
  }

  readError(row: Row): void {
    if (this.#unanswered) this.#unanswered.isRetryAnnounced = true
    this.send({ kind: 'retry', failure: retryFailure(row), delayMs: asNumber(row.retryInMs) })
  }

  /**
   * Each block of a reply is a row that repeats its usage, and the output count is final only once
   * there is a stop reason. Returns whether the row begins a reply.
   */
  readReply(message: Row): boolean {
    const isNew = message.id === undefined || message.id !== this.#replyId
    if (isNew) {
      this.settle()
      this.#replyId = message.id
      this.#isCounted = false
    }
    if (!this.#isCounted && isRow(message.usage)) this.#uncounted = message.usage
    if (message.stop_reason) this.settle()
    return isNew
  }

  /** No more of the last request or its reply will come. */
  settle(): void {
    this.#unanswered = undefined
    if (!this.#uncounted) return
    this.send({ kind: 'usage', tokens: tokensOf(asRow(this.#uncounted)) })
    this.#uncounted = undefined
    this.#isCounted = true
  }
}
