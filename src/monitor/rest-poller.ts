import { systemMessage } from '../agents/shared/unreadable.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { isAddressSpaceLimited } from '../os/address-space.ts'
import { type Polled, PollingThread } from '../os/polling-thread.ts'

/** Polls what roots at rest depend on and no watch can follow, so that the monitor's own polls can stop. */
export class RestPoller {
  problem?: Problem
  #thread?: PollingThread
  /** Only on Linux do roots with logs ever rest, so elsewhere a thread would save nothing. */
  #mayStart?: boolean

  constructor(
    private readonly intervalMs: number,
    private readonly onWake: (path: string) => void,
  ) {}

  get isRunning(): boolean {
    return this.#thread !== undefined && !this.problem
  }

  pollOnly(files: readonly Polled[]): void {
    this.#mayStart ??= process.platform === 'linux' && !isAddressSpaceLimited()
    if (!this.#mayStart || this.problem) return
    const fail = (error: unknown) => {
      const path = files[0]?.path ?? ''
      this.problem = { code: 'watch-failed', path, detail: systemMessage(error) }
      this.onWake(path)
    }
    try {
      this.#thread ??= new PollingThread(this.intervalMs, this.onWake, fail)
      this.#thread.pollOnly(files)
    } catch (error) {
      fail(error)
    }
  }

  async close(): Promise<void> {
    await this.#thread?.close()
  }
}
