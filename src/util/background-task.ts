import { within } from './within.ts'

/** The first run is waited for longer, because a one-shot command has no second read. */
const FIRST_WAIT_MS = 1000
const WAIT_MS = 20

/** Runs work that is usually quick but may take seconds, such as starting `ps`, without holding up its caller. */
export class BackgroundTask {
  readonly #onLateEnd: (() => void) | undefined
  #waitMs = FIRST_WAIT_MS
  #isRunning = false
  #lateFailure: { error: unknown } | undefined

  /** `onLateEnd` is called when work ends after its caller has stopped waiting. Without it, the caller waits to the end. */
  constructor(onLateEnd?: () => void) {
    this.#onLateEnd = onLateEnd
  }

  /** Does nothing while earlier work still runs. If that work fails late, the next call throws its error. */
  async run(work: () => Promise<void>): Promise<void> {
    if (!this.#onLateEnd) return work()
    const failure = this.#lateFailure
    this.#lateFailure = undefined
    if (failure) throw failure.error
    if (this.#isRunning) return

    this.#isRunning = true
    const ended = work().finally(() => {
      this.#isRunning = false
    })
    const waitMs = this.#waitMs
    this.#waitMs = WAIT_MS
    if (await within(waitMs, ended)) return ended
    const keepFailure = (error: unknown) => {
      this.#lateFailure = { error }
    }
    void ended.catch(keepFailure).then(this.#onLateEnd)
  }
}
