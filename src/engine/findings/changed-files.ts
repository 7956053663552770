import { RecentMap } from '../../util/recent-map.ts'
import type { TurnSummary } from './types.ts'

const MAX_FILES = 10_000

/** The files that a session's editing tools wrote. What a shell command writes is not in any log. */
export class ChangedFiles {
  readonly #changedAt = new RecentMap<string, number>(MAX_FILES)
  readonly #countedInTurn = new RecentMap<string, true>(MAX_FILES)

  add(path: string, at: number, turn: TurnSummary | undefined): void {
    this.#changedAt.set(path, Math.max(at, this.#changedAt.get(path) ?? at))
    if (!turn) return
    const key = `${turn.number}:${path}`
    if (!this.#countedInTurn.has(key)) turn.filesChanged++
    this.#countedInTurn.set(key, true)
  }

  /** Latest first. */
  since(at: number): string[] {
    return [...this.#changedAt]
      .filter(([, changedAt]) => changedAt >= at)
      .sort(([, a], [, b]) => b - a)
      .map(([path]) => path)
  }
}
