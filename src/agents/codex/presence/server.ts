import { setTimeout as delay } from 'node:timers/promises'
import type { Link } from './link.ts'
import type { ServerRoute } from './routes.ts'
import type { ServedThread } from './server-threads.ts'

/** Only the first read waits for the server, since it may be the only one. */
const FIRST_READ_MS = 1000
const FIRST_RETRY_MS = 1000
const LONGEST_RETRY_MS = 60_000

/** Follows the shared background server while there is one. It never starts it. */
export class ServerWatch {
  private current: Link | undefined
  private opening: Link | undefined
  private connecting: Promise<void> | undefined
  /** The last run of the server that was tried. Each try adds to Codex's debug log, so they come ever more slowly. */
  private tried: { run: string; at: number; pauseMs: number } | undefined
  /** A subscriber keeps a thread loaded after its user has left. Only a new connection is rid of that. */
  private mustReconnect = false
  private readonly reconnectedFor = new Set<string>()
  private hasBeenRead = false
  private isClosed = false

  constructor(
    private readonly route: ServerRoute,
    private readonly wake: () => void,
  ) {}

  /** Empty while there is no connection. */
  async threads(now: number): Promise<ReadonlyMap<string, ServedThread>> {
    if (!this.connecting && (this.current ? this.mustReconnect : this.isDue(now))) {
      this.connecting = this.connect()
    }
    if (!this.hasBeenRead && this.connecting) {
      await Promise.race([this.connecting, delay(FIRST_READ_MS, undefined, { ref: false })])
    }
    this.hasBeenRead = true
    const threads = this.current?.threads.at(now) ?? new Map()
    for (const id of this.reconnectedFor) if (!threads.has(id)) this.reconnectedFor.delete(id)
    return threads
  }

  close(): void {
    this.isClosed = true
    this.opening?.close()
    this.current?.close()
    this.current = undefined
  }

  private isDue(now: number): boolean {
    const run = this.route.currentRun()
    if (run === undefined) return false
    const before = this.tried?.run === run ? this.tried : undefined
    if (before && Math.abs(now - before.at) < before.pauseMs) return false
    const pauseMs = before ? Math.min(2 * before.pauseMs, LONGEST_RETRY_MS) : FIRST_RETRY_MS
    this.tried = { run, at: now, pauseMs }
    return true
  }

  /** The new link takes over only once it knows every thread, so there is no moment without a status. */
  private async connect(): Promise<void> {
    this.mustReconnect = false
    try {
      const { Link } = await import('./link.ts')
      const stream = await this.route.open()
      if (this.isClosed) return void stream.on('error', () => {}).destroy()
      const link: Link = new Link(stream, {
        changed: this.wake,
        subscribed: (id) => this.noteSubscription(id),
        closed: () => this.drop(link),
      })
      this.opening = link
      await link.open()
      const previous = this.current
      if (previous) link.threads.continueFrom(previous.threads)
      this.current = link
      previous?.close()
      this.wake()
    } catch {
      // Nothing listens, or not Codex as we know it. Approvals are inferred meanwhile.
      this.opening?.close()
    } finally {
      this.opening = this.connecting = undefined
    }
  }

  private noteSubscription(id: string): void {
    if (this.reconnectedFor.has(id) || !this.current?.threads.has(id)) return
    this.reconnectedFor.add(id)
    this.mustReconnect = true
  }

  private drop(link: Link): void {
    if (this.current !== link) return
    this.current = undefined
    this.wake()
  }
}
