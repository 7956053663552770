import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { SideFacts } from '../../sessions/store.ts'
import { Tail } from '../../sessions/tail/tail.ts'
import { createPace } from '../../util/pace.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Row } from '../agent.ts'

/** All the threads of a home are named in one file, where the last line for each counts. */
class TitleIndex {
  readonly titles = new Map<string, string>()
  readonly #tail: Tail
  readonly #file: string

  constructor(home: string) {
    this.#file = join(home, 'session_index.jsonl')
    const sink = {
      row: (row: Row) => this.#note(row),
      restart: () => this.titles.clear(),
      fault() {},
      gap() {},
    }
    this.#tail = new Tail(this.#file, sink)
  }

  /** The file is missing until a thread is named. */
  hasChanged(): boolean {
    return existsSync(this.#file) && this.#tail.hasChanged()
  }

  async catchUp(): Promise<void> {
    const pace = createPace()
    while (await this.#tail.readSlice()) await pace()
  }

  #note({ id, thread_name: title }: Row): void {
    if (typeof id === 'string' && typeof title === 'string' && title.trim()) this.titles.set(id, title)
  }
}

const indexOfHome = new RecentMap<string, TitleIndex>(16)

export function titleBesideLog(home: string): SideFacts {
  const index = indexOfHome.get(home) ?? new TitleIndex(home)
  indexOfHome.set(home, index)
  let told: { id: string; title: string | undefined } | undefined
  return {
    hasChanged: () => !told || index.titles.get(told.id) !== told.title || index.hasChanged(),
    async read(id) {
      if (index.hasChanged()) await index.catchUp().catch(() => {})
      const title = index.titles.get(id)
      const isNew = title !== told?.title
      told = { id, title }
      return isNew ? { title } : undefined
    },
  }
}
