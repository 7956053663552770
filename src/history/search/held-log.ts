import type { AgentEvent } from '../../engine/events/events.ts'
import { LogReader } from '../../sessions/log-reader.ts'
import type { FoundSession } from '../../sessions/session-finder.ts'
import type { createPace } from '../../util/pace.ts'
import { Heading } from '../heading.ts'
import { messageOf } from '../messages.ts'
import { type MatchedMessage, Page } from './page.ts'
import type { Word } from './words.ts'

/** What the user and the agent said in one session, in memory and kept up to date. */
export class HeldLog {
  heading = new Heading()
  /** Its oldest messages were let go for want of room. */
  isPartial = false
  #pages: Page[] = []
  readonly #reader: LogReader

  constructor({ agent, file }: FoundSession) {
    this.#reader = new LogReader({
      agent,
      file,
      shellTools: [],
      onEvent: (event) => this.#add(event),
      onRestart: () => this.#forget(),
    })
  }

  get bytes(): number {
    return this.#pages.reduce((sum, page) => sum + page.bytes, 0)
  }

  get isDamaged(): boolean {
    return this.#reader.problems().length > 0
  }

  /** Reads what was added, and keeps the newest messages that fit. */
  async catchUp(maxBytes: number, pace: ReturnType<typeof createPace>): Promise<void> {
    this.#shrinkTo(maxBytes)
    for (let more = this.#reader.hasChanged(); more; await pace()) {
      more = await this.#reader.readSlice()
      this.#shrinkTo(maxBytes)
    }
  }

  match(words: readonly Word[]): MatchedMessage[] {
    return this.#pages.flatMap((page) => [...page.match(words)])
  }

  #add(event: AgentEvent): void {
    this.heading.add(event)
    const message = event.kind === 'result' ? undefined : messageOf(event)
    if (!message) return
    if (this.#pages.at(-1)?.isFull ?? true) this.#pages.push(new Page())
    this.#pages.at(-1)?.add(message)
  }

  #shrinkTo(maxBytes: number): void {
    while (this.bytes > maxBytes) {
      this.#pages.shift()
      this.isPartial = true
    }
  }

  #forget(): void {
    this.heading = new Heading()
    this.#pages = []
    this.isPartial = false
  }
}
