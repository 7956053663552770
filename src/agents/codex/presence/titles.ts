import type { SessionFacts } from '../../../engine/events/events.ts'
import { Tail } from '../../../sessions/tail/tail.ts'
import { createPace } from '../../../util/pace.ts'
import type { KnownLog, Row } from '../../agent.ts'

/** Threads are named in one file beside their logs, where the last line for each counts. */
export class Titles {
  private readonly byId = new Map<string, SessionFacts>()
  private readonly tail: Tail

  constructor(file: string) {
    this.tail = new Tail(file, {
      row: (row) => this.note(row),
      restart: () => this.byId.clear(),
      fault() {},
      gap() {},
    })
  }

  async of(logs: readonly KnownLog[]): Promise<Map<string, SessionFacts>> {
    // Without the file, which is missing until a thread is named, a session goes by its first prompt.
    if (logs.length > 0 && this.tail.hasChanged()) await this.catchUp().catch(() => {})
    const facts = new Map<string, SessionFacts>()
    for (const { id } of logs) {
      const title = this.byId.get(id)
      if (title) facts.set(id, title)
    }
    return facts
  }

  private async catchUp(): Promise<void> {
    const pace = createPace()
    while (await this.tail.readSlice()) await pace()
  }

  private note({ id, thread_name: title }: Row): void {
    if (typeof id === 'string' && typeof title === 'string' && title.trim()) this.byId.set(id, { title })
  }
}
