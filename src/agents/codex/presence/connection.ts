// The background server's socket is a control socket: it would start threads and approve commands
// for whoever asked. This file is all of Beckon that can write to it, and it has four fixed messages.

import { once } from 'node:events'
import type { Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import WebSocket from 'ws'
import { version } from '../../../../package.json'
import type { Row } from '../../agent.ts'
import { asRow, asText, parseJson } from '../../shared/fields.ts'

const REPLY_TIMEOUT_MS = 5000
const MAX_MESSAGE_BYTES = 32 * 1024 * 1024

// Under any other name the server adds its newest client to the User-Agent of the user's own model
// requests, and records its first as the originator of their sessions.
const CLIENT = { name: 'codex_app_server_daemon', title: 'Beckon', version }

interface Listener {
  notified(method: string, params: Row): void
  closed(): void
}

/** JSON-RPC over WebSocket. A request that fails or gets no reply gives an empty result. */
export class Connection {
  readonly #socket: WebSocket
  readonly #waiting = new Map<unknown, (result: Row) => void>()
  #lastId = 0

  constructor(stream: Duplex, listener: Listener) {
    this.#socket = new WebSocket('ws://localhost/', {
      createConnection: () => stream as Socket,
      maxPayload: MAX_MESSAGE_BYTES,
      perMessageDeflate: false,
    })
    this.#socket.on('message', (data) => this.#receive(asRow(parseJson(String(data))), listener))
    // Every error is followed by a close.
    this.#socket.on('error', () => {})
    this.#socket.on('close', () => {
      for (const settle of this.#waiting.values()) settle({})
      listener.closed()
    })
  }

  get isOpen(): boolean {
    return this.#socket.readyState === WebSocket.OPEN
  }

  /** Rejects if nothing is listening. */
  async initialize(): Promise<void> {
    await once(this.#socket, 'open', { signal: AbortSignal.timeout(REPLY_TIMEOUT_MS) })
    await this.#request('initialize', { clientInfo: CLIENT })
    this.#socket.send(JSON.stringify({ method: 'initialized' }))
  }

  /** Rejects if the server does not say. */
  async loadedThreads(): Promise<string[]> {
    const { data } = await this.#request('thread/loaded/list', {})
    if (!Array.isArray(data)) throw new Error('The server did not list its threads')
    return data.flatMap((id) => asText(id) ?? [])
  }

  async thread(threadId: string): Promise<Row> {
    return asRow((await this.#request('thread/read', { threadId, includeTurns: false })).thread)
  }

  close(): void {
    this.#socket.terminate()
  }

  #request(method: 'initialize' | 'thread/loaded/list' | 'thread/read', params: Row): Promise<Row> {
    if (!this.isOpen) return Promise.resolve({})
    const id = ++this.#lastId
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.close(), REPLY_TIMEOUT_MS)
      this.#waiting.set(id, (result) => {
        clearTimeout(timer)
        this.#waiting.delete(id)
        resolve(result)
      })
      this.#socket.send(JSON.stringify({ id, method, params }))
    })
  }

  /** A request from the server, which has both an id and a method, is left for the user's own client. */
  #receive({ id, method, params, result }: Row, listener: Listener): void {
    if (method === undefined) this.#waiting.get(id)?.(asRow(result))
    else if (id === undefined && typeof method === 'string') listener.notified(method, asRow(params))
  }
}
