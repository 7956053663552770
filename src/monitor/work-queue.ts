/** Runs jobs one at a time. A job that is already waiting under the same name is not queued again. */
export class WorkQueue {
  readonly #waiting = new Map<string, Promise<void>>()
  #last = Promise.resolve()
  #isClosed = false

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Resolves when a run of the job that began after this call has ended. */
  add(name: string, job: () => Promise<void>): Promise<void> {
    const waiting = this.#waiting.get(name)
    if (waiting) return waiting
    this.#last = this.#last
      .then(() => {
        this.#waiting.delete(name)
        return this.#isClosed ? undefined : job()
      })
      .catch(this.onError)
    this.#waiting.set(name, this.#last)
    return this.#last
  }

  /** Drops the jobs that wait, and resolves when the running one has ended. */
  close(): Promise<void> {
    this.#isClosed = true
    return this.#last
  }
}
