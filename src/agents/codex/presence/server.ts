import { realpath, stat } from 'node:fs/promises'
import { setTimeout as delay } from 'node:timers/promises'
import type { Row } from '../../agent.ts'
import { asRow, asText } from '../../fields.ts'
import type { Connection } from './connection.ts'
import { type ServedThread, ServerThreads } from './server-threads.ts'

/** Only the first look waits for the server, since it may be the only one. */
const FIRST_LOOK_MS = 1000
const FIRST_RETRY_MS = 1000
const LONGEST_RETRY_MS = 60_000

interface Link {
  threads: ServerThreads
  connection?: Connection
}

/** Follows the shared background server while there is one. It never starts it. */
export class ServerWatch {
  private link: Link | undefined
  /** The last socket tried. Each try adds to Codex's debug log, so they come ever more slowly. */
  private tried: { socket: string; at: number; pauseMs: number } | undefined
  private hasLooked = false
  private isClosed = false

  constructor(
    private readonly socketFile: string,
    private readonly wake: () => void,
  ) {}

  /** Empty while there is no connection. */
  async threads(now: number): Promise<ReadonlyMap<string, ServedThread>> {
    if (!this.link && (await this.isDue(now)) && !this.link && !this.isClosed) {
      const following = this.follow()
      if (!this.hasLooked) await Promise.race([following, delay(FIRST_LOOK_MS, undefined, { ref: false })])
    }
    this.hasLooked = true
    return this.link?.threads.at(now) ?? new Map()
  }

  close(): void {
    this.isClosed = true
    this.link?.connection?.close()
    this.link = undefined
  }

  private async isDue(now: number): Promise<boolean> {
    const stats = await stat(this.socketFile).catch(() => undefined)
    // It is a link into a shared temporary folder, where a dead server's place could be taken by anyone.
    if (!stats?.isSocket() || stats.uid !== process.getuid?.()) return false
    const socket = `${stats.ino} ${stats.ctimeMs}`
    const before = this.tried?.socket === socket ? this.tried : undefined
    if (before && Math.abs(now - before.at) < before.pauseMs) return false
    const pauseMs = before ? Math.min(2 * before.pauseMs, LONGEST_RETRY_MS) : FIRST_RETRY_MS
    this.tried = { socket, at: now, pauseMs }
    return true
  }

  private async follow(): Promise<void> {
    const link: Link = { threads: new ServerThreads() }
    this.link = link
    try {
      // The link's own path may be too long for a socket address.
      const [path, { Connection }] = await Promise.all([realpath(this.socketFile), import('./connection.ts')])
      if (this.isClosed) return
      link.connection = new Connection(path, {
        notified: (method, params) => this.hear(link, method, params),
        closed: () => this.drop(link),
      })
      await link.connection.initialize()
      const ids = await link.connection.loadedThreads()
      await Promise.all(ids.map((id) => this.learn(link, id)))
    } catch {
      link.connection?.close()
      this.drop(link)
    }
  }

  private async learn(link: Link, id: string): Promise<void> {
    if (!link.connection || link.threads.has(id)) return
    link.threads.add(id)
    link.threads.describe(id, await link.connection.thread(id))
    if (this.link === link) this.wake()
  }

  private hear(link: Link, method: string, params: Row): void {
    const id = asText(params.threadId ?? asRow(params.thread).id)
    if (id === undefined) return
    const status = asRow(params.status)
    if (method === 'thread/closed' || (method === 'thread/status/changed' && status.type === 'notLoaded')) {
      link.threads.remove(id)
    } else if (method === 'thread/status/changed') {
      void this.learn(link, id)
      link.threads.setStatus(id, status, false)
    } else if (method === 'thread/started') {
      link.threads.add(id)
      link.threads.describe(id, asRow(params.thread))
    } else {
      return
    }
    this.wake()
  }

  private drop(link: Link): void {
    if (this.link !== link) return
    this.link = undefined
    this.wake()
  }
}
