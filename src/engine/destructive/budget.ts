/** The work that one check may do, in characters read or produced. */
const WORK = 3_000_000
/** What visiting a syntax node, a call or a word costs, in the same unit. */
const STEP = 200
/** Parsing a character costs this many times more than copying it. */
const PARSING = 10
const MAX_DEPTH = 200

/** Bounds a check, which runs on the main thread. It counts work and not time, so that verdicts repeat. */
export class Budget {
  #left = WORK
  #depth = 0

  /** Whether there was that much left. */
  spend(characters: number): boolean {
    this.#left -= characters
    return this.#left >= 0
  }

  spendOnParsing(source: string): boolean {
    return this.spend(source.length * PARSING + STEP * PARSING)
  }

  spendOnWords(words: readonly string[]): boolean {
    return this.spend(words.reduce((sum, word) => sum + word.length + STEP, 0))
  }

  /** Does `work` one level deeper, unless that is too deep or nothing is left. */
  descend<Result>(work: () => Result): Result | undefined {
    if (this.#depth >= MAX_DEPTH || !this.spend(STEP)) return undefined
    this.#depth++
    try {
      return work()
    } finally {
      this.#depth--
    }
  }

  end(): void {
    this.#left = -1
  }
}
