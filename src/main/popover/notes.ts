import { statSync } from 'node:fs'
import { MINUTE } from '../../engine/time.ts'
import { type HitRate, hitRate, type Note } from '../../engine/view/notes.ts'
import type { SessionView } from '../../engine/view/snapshot.ts'
import { notesFile, readNotes, type SessionNotes } from '../../store/notes.ts'

/** Once the session has gone on for this long, a note no longer tells what it is doing. */
const CURRENT_FOR_MS = 3 * MINUTE

function sizeOf(file: string): number {
  try {
    return statSync(file).size
  } catch {
    return 0
  }
}

/** The sidecar's notes for one visit. They are read from their files, since another process may be the one that takes them. */
export class NoteShelf {
  readonly #read = new Map<string, SessionNotes & { size: number }>()

  constructor(private readonly dataFolder: string) {}

  /** What each running session is doing now, by its key. */
  current(sessions: readonly SessionView[]): Record<string, Note> {
    const entries = sessions.flatMap(({ key, host, state, lastEventAt }) => {
      const note = state === 'running' && !host ? this.#stored(key).notes.at(-1) : undefined
      return note && lastEventAt - note.at < CURRENT_FOR_MS ? [[key, note] as const] : []
    })
    return Object.fromEntries(entries)
  }

  of(key: string): { notes: Note[]; hitRate?: HitRate } {
    const { notes, scores } = this.#stored(key)
    return { notes, hitRate: hitRate(scores) }
  }

  #stored(key: string): SessionNotes {
    const file = notesFile(this.dataFolder, key)
    const size = sizeOf(file)
    const known = this.#read.get(key)
    if (known?.size === size) return known
    const stored = { ...readNotes(file), size }
    this.#read.set(key, stored)
    return stored
  }
}
