import type { FoundSession } from '../../sessions/session-finder.ts'
import { createPace } from '../../util/pace.ts'
import type { Message } from '../messages.ts'
import { HeldLog } from './held-log.ts'
import { rank } from './rank.ts'
import { snippetOf } from './snippet.ts'
import type { Word } from './words.ts'

const MAX_HELD_BYTES = 256 * 1024 * 1024
const SNIPPETS_PER_SESSION = 3

export interface Hit {
  session: FoundSession
  title: string
  /** How many of its messages match. */
  matches: number
  /** From the best of them. */
  snippets: Message[]
}

export interface SearchResult {
  /** Best first. */
  hits: Hit[]
  matchingSessions: number
  /** Not searched, or only in part, for want of memory. */
  sessionsLeftOut: number
  /** Parts of their logs could not be read. */
  sessionsDamaged: number
}

/** Searches sessions, reading only what their logs have gained since the last time. */
export class WorkspaceSearch {
  /** By file. */
  #logs = new Map<string, HeldLog>()
  #lastSearch: Promise<unknown> = Promise.resolve()

  constructor(private readonly maxBytes = MAX_HELD_BYTES) {}

  /** `sessions` come newest first. All others are forgotten. Calls may overlap. */
  search(sessions: readonly FoundSession[], words: readonly Word[], limit: number): Promise<SearchResult> {
    const result = this.#lastSearch.then(async () => {
      await this.#hold(sessions)
      return this.#find(sessions, words, limit)
    })
    this.#lastSearch = result.catch(() => {})
    return result
  }

  async #hold(sessions: readonly FoundSession[]): Promise<void> {
    this.#logs = new Map(
      sessions.map((session) => [session.file, this.#logs.get(session.file) ?? new HeldLog(session)]),
    )
    const pace = createPace()
    let room = this.maxBytes
    for (const [file, log] of this.#logs) {
      if (room === 0) this.#logs.delete(file)
      else {
        await log.catchUp(room, pace)
        room = log.isPartial ? 0 : room - log.bytes
      }
    }
  }

  #find(sessions: readonly FoundSession[], words: readonly Word[], limit: number): SearchResult {
    const searched = sessions.flatMap((session) => {
      const log = this.#logs.get(session.file)
      return log ? { session, log, matches: log.match(words) } : []
    })
    const ranked = rank(searched, words)
    return {
      hits: ranked.slice(0, limit).map(({ session, log, matches }) => ({
        session,
        title: log.heading.title,
        matches: matches.length,
        snippets: matches.slice(0, SNIPPETS_PER_SESSION).map(snippetOf),
      })),
      matchingSessions: ranked.length,
      sessionsLeftOut: sessions.length - searched.filter(({ log }) => !log.isPartial).length,
      sessionsDamaged: searched.filter(({ log }) => log.isDamaged).length,
    }
  }
}
