/** The longest script, inline program or SQL text that is read, in characters. */
export const MAX_TEXT = 500_000

/** The work that one check may do, in characters read or produced. */
const WORK = 30_000_000
/** What visiting a syntax node, a call or a word costs, in the same unit. */
const STEP = 200
/** Parsing a character costs this many times more than copying it. */
const PARSING = 10
const MAX_DEPTH = 200
/** The part of the remaining work that a loop leaves for the commands after it. */
const LEFT_BY_A_LOOP = 0.75

/** Bounds a check, which runs on the main thread. It counts work and not time, so that verdicts repeat. */
export class Budget {
  /** A limit kept some part of the command from being judged. */
  hasSkipped = false
  #left = WORK
  #depth = 0

  skip(): undefined {
    this.hasSkipped = true
  }

  /** Whether there was that much left. */
  spend(characters: number): boolean {
    this.#left -= characters
    if (this.#left < 0) this.skip()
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
    if (this.#depth >= MAX_DEPTH || !this.spend(STEP)) return this.skip()
    this.#depth++
    try {
      return work()
    } finally {
      this.#depth--
    }
  }

  /** Does a round for each item, until the loop has used up its share. */
  repeat<Item>(items: Iterable<Item>, round: (item: Item) => void): undefined {
    const floor = Math.max(0, this.#left * LEFT_BY_A_LOOP)
    for (const item of items) {
      if (this.#left < floor) return this.skip()
      round(item)
    }
  }

  end(): void {
    this.#left = -1
  }
}
