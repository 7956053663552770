import { existsSync } from 'node:fs'
import type { SessionFacts } from '../../engine/events/events.ts'
import type { SideFacts } from '../../sessions/store.ts'
import { Tail } from '../../sessions/tail/tail.ts'
import { createPace } from '../../util/pace.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Row } from '../agent.ts'

/** The session that a line is about, and what it says. Undefined for a line to skip. */
type ReadLine = (row: Row) => [sessionId: string, facts: SessionFacts] | undefined

class SideIndex {
  readonly facts = new Map<string, SessionFacts>()
  readonly #tail: Tail
  readonly #file: string

  constructor(file: string, readLine: ReadLine) {
    this.#file = file
    this.#tail = new Tail(file, {
      row: (row) => {
        const entry = readLine(row)
        if (entry) this.facts.set(...entry)
      },
      restart: () => this.facts.clear(),
      fault() {},
      gap() {},
    })
  }

  /** The file is missing until it has a first line. */
  hasChanged(): boolean {
    return existsSync(this.#file) && this.#tail.hasChanged()
  }

  async catchUp(): Promise<void> {
    const pace = createPace()
    while (await this.#tail.readSlice()) await pace()
  }
}

const indexOfFile = new RecentMap<string, SideIndex>(16)

/** Facts from a file of JSON lines that all the sessions of a home share. A session's last line counts. */
export function factsFromIndex(file: string, readLine: ReadLine): SideFacts {
  const index = indexOfFile.get(file) ?? new SideIndex(file, readLine)
  indexOfFile.set(file, index)
  let told: { id: string; facts: SessionFacts | undefined } | undefined
  return {
    hasChanged: () => !told || index.facts.get(told.id) !== told.facts || index.hasChanged(),
    async read(id) {
      if (index.hasChanged()) await index.catchUp().catch(() => {})
      const facts = index.facts.get(id)
      const isNew = facts !== told?.facts
      told = { id, facts }
      return isNew ? facts : undefined
    },
  }
}
