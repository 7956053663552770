import type { Tokens } from '../../../engine/events/events.ts'
import type { Row } from '../../agent.ts'
import { asNumber, asRow } from '../../shared/fields.ts'
import type { Send } from '../../shared/open-calls.ts'

/** Codex counts cached tokens within the input, and reasoning within the output. */
function tokensOf(usage: Row): Tokens {
  const cacheRead = asNumber(usage.cached_input_tokens) ?? 0
  const cacheWrite = asNumber(usage.cache_write_input_tokens) ?? 0
  const input = Math.max((asNumber(usage.input_tokens) ?? 0) - cacheRead - cacheWrite, 0)
  return { input, output: asNumber(usage.output_tokens) ?? 0, cacheRead, cacheWrite }
}

/** Counts each model request, and its tokens, once. A request is not logged: its reply shows it. */
export class Replies {
  /** A fork's first counts repeat its parent's. */
  inheritsCounts = false
  private inReply = false
  private hasRecords = false
  private lastTotal: number | undefined

  constructor(private readonly send: Send) {}

  begin(): void {
    this.inheritsCounts = false
    if (!this.inReply) this.send({ kind: 'request' })
    this.inReply = true
  }

  abandon(): void {
    this.inReply = false
  }

  /** Where these exist, there is one for each reply, and the counts only repeat them. */
  record({ usage }: Row): void {
    this.hasRecords = true
    this.end(asRow(usage))
  }

  /** A count is written again whenever the rate limits change, and with an estimate after a compaction. */
  count(payload: Row): void {
    const info = asRow(payload.info)
    const total = asNumber(asRow(info.total_token_usage).total_tokens)
    if (this.hasRecords || total === undefined || total === this.lastTotal) return
    this.lastTotal = total
    const usage = asRow(info.last_token_usage)
    if (!this.inheritsCounts && (usage.input_tokens || usage.output_tokens)) this.end(usage)
  }

  private end(usage: Row): void {
    this.inReply = false
    this.send({ kind: 'usage', tokens: tokensOf(usage) })
  }
}
