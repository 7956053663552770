import type { AgentEvent, EventOf, Tokens } from '../events/events.ts'
import { quote } from './quotes.ts'
import type { Counts, ToolCount } from './types.ts'

const MAX_TOOLS = 500
/** Stands for every tool past the limit. */
const OTHER_TOOLS = '…'

export const totalOf = ({ input, output, cacheRead, cacheWrite }: Tokens): number =>
  input + output + cacheRead + cacheWrite

/** Adds up a session's model calls, tool calls and tokens. */
export class Tally {
  #steps = 0
  #retries = 0
  #givenUp = 0
  #compactions = 0
  readonly #tokens: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
  readonly #tools = new Map<string, ToolCount>()

  add(event: AgentEvent): void {
    if (event.kind === 'usage') this.#addUsage(event)
    else if (event.kind === 'retry') this.#retries++
    else if (event.kind === 'compaction' && event.phase === 'end') this.#compactions++
    // A reply that hit the output limit was answered, and is among the steps.
    else if (
      event.kind === 'turn-end' &&
      event.outcome === 'failed' &&
      event.failure?.kind !== 'output-limit'
    ) {
      this.#givenUp++
    }
  }

  #addUsage({ tokens, continues }: EventOf<'usage'>): void {
    if (!continues) this.#steps++
    this.#tokens.input += tokens.input
    this.#tokens.output += tokens.output
    this.#tokens.cacheRead += tokens.cacheRead
    this.#tokens.cacheWrite += tokens.cacheWrite
  }

  /** The tool's running count, to add to. */
  of(tool: string): ToolCount {
    const name = this.#tools.has(tool) || this.#tools.size < MAX_TOOLS ? tool : OTHER_TOOLS
    const count = this.#tools.get(name) ?? { tool: quote(name), calls: 0, failures: 0 }
    this.#tools.set(name, count)
    return count
  }

  counts(): Omit<Counts, 'turns' | 'subagents' | 'findings'> {
    const tools = [...this.#tools.values()].filter(({ calls }) => calls > 0).sort((a, b) => b.calls - a.calls)
    return {
      steps: this.#steps,
      modelCalls: this.#steps + this.#retries + this.#givenUp,
      toolCalls: tools.reduce((sum, { calls }) => sum + calls, 0),
      failures: tools.reduce((sum, { failures }) => sum + failures, 0),
      retries: this.#retries,
      compactions: this.#compactions,
      tokens: { ...this.#tokens, total: totalOf(this.#tokens) },
      tools,
    }
  }
}
