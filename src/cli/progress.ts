const REDRAW_MS = 100

/** One line on standard error that is drawn over and over, and only on a terminal. */
export class Progress {
  #drawnAt = -Infinity
  #isShown = false

  show(describe: () => string): void {
    if (!process.stderr.isTTY || performance.now() - this.#drawnAt < REDRAW_MS) return
    this.clear()
    process.stderr.write(describe())
    this.#drawnAt = performance.now()
    this.#isShown = true
  }

  /** Call before printing anything else. */
  clear(): void {
    if (!this.#isShown) return
    process.stderr.cursorTo(0)
    process.stderr.clearLine(0)
    this.#isShown = false
  }
}
