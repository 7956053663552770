import type { Duplex } from 'node:stream'
import type { Row } from '../../agent.ts'
import { asRow, asText } from '../../shared/fields.ts'
import { Connection } from './connection.ts'
import { ServerThreads } from './server-threads.ts'

const THREAD_WORK = /^(?:turn|item)\//

interface LinkListener {
  changed(): void
  /** The server has begun to send this thread's work, as it does to every client for a new sub-agent. */
  subscribed(threadId: string): void
  closed(): void
}

/** One connection to the server, and the status of each loaded thread, kept current by what it pushes. */
export class Link {
  readonly threads = new ServerThreads()
  private readonly connection: Connection

  constructor(
    stream: Duplex,
    private readonly listener: LinkListener,
  ) {
    this.connection = new Connection(stream, {
      notified: (method, params) => this.hear(method, params),
      closed: listener.closed,
    })
  }

  /** Rejects unless the server answers. */
  async open(): Promise<void> {
    await this.connection.initialize()
    await Promise.all((await this.connection.loadedThreads()).map((id) => this.learn(id)))
    if (!this.connection.isOpen) throw new Error('The server hung up')
  }

  close(): void {
    this.connection.close()
  }

  private async learn(id: string): Promise<void> {
    if (this.threads.has(id)) return
    this.threads.add(id)
    this.threads.describe(id, await this.connection.thread(id))
  }

  private hear(method: string, params: Row): void {
    const id = asText(params.threadId ?? asRow(params.thread).id)
    if (id === undefined) return
    const status = asRow(params.status)
    if (method === 'thread/closed' || (method === 'thread/status/changed' && status.type === 'notLoaded')) {
      this.threads.remove(id)
    } else if (method === 'thread/status/changed') {
      void this.learn(id)
      this.threads.setStatus(id, status, false)
    } else if (method === 'thread/started') {
      this.threads.add(id)
      this.threads.describe(id, asRow(params.thread))
    } else {
      if (THREAD_WORK.test(method)) this.listener.subscribed(id)
      return
    }
    this.listener.changed()
  }
}
