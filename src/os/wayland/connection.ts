import { connect, type Socket } from 'node:net'

// The wire format, and the requests and events below, are from wayland.freedesktop.org/docs/html/ch04.html
// and wayland.xml. Words are in the machine's byte order, which is little-endian wherever Electron runs.

const WORD = 4
const HEADER = 2 * WORD
const DISPLAY = { id: 1, sync: 0, getRegistry: 1 }
const REGISTRY = { bind: 0, globalEvent: 0 }

type Listener = (event: number, body: Buffer) => void

/** Something that the compositor offers, such as a seat. */
export interface Global {
  interface: string
  version: number
  /** Starts using it, and returns the new object's id. */
  bind(version: number): number
}

function encode(argument: number | string): Buffer {
  if (typeof argument === 'number') return Buffer.from(Uint32Array.of(argument).buffer)
  const text = Buffer.from(`${argument}\0`)
  return Buffer.concat([encode(text.length), text], WORD + Math.ceil(text.length / WORD) * WORD)
}

/** Just enough of a Wayland client for protocols that pass only numbers and strings. */
export class WaylandConnection {
  readonly #socket: Socket
  readonly #listeners = new Map<number, Listener>()
  #lastId = DISPLAY.id
  #unread = Buffer.alloc(0)

  /** `onClose` is also called when there is no compositor at `path`. */
  constructor(path: string, onClose: () => void) {
    this.#socket = connect(path).unref()
    this.#socket.on('data', (chunk: Buffer) => this.#receive(chunk))
    this.#socket.on('error', () => this.close()).on('close', onClose)
  }

  /** The id for an object that the very next request must create. */
  newObject(onEvent?: Listener): number {
    const id = ++this.#lastId
    if (onEvent) this.#listeners.set(id, onEvent)
    return id
  }

  request(object: number, opcode: number, ...args: (number | string)[]): void {
    const body = Buffer.concat(args.map(encode))
    this.#socket.write(Buffer.concat([encode(object), encode(((HEADER + body.length) << 16) | opcode), body]))
  }

  listGlobals(onListed: (globals: Global[]) => void): void {
    const globals: Global[] = []
    const registry = this.newObject((event, body) => {
      if (event === REGISTRY.globalEvent) globals.push(this.#readGlobal(registry, body))
    })
    this.request(DISPLAY.id, DISPLAY.getRegistry, registry)
    const listed = this.newObject(() => {
      this.#listeners.delete(registry)
      onListed(globals)
    })
    this.request(DISPLAY.id, DISPLAY.sync, listed)
  }

  close(): void {
    this.#socket.destroy()
  }

  #readGlobal(registry: number, body: Buffer): Global {
    const name = body.toString('utf8', 2 * WORD, 2 * WORD + body.readUInt32LE(WORD) - 1)
    return {
      interface: name,
      version: body.readUInt32LE(body.length - WORD),
      bind: (version) => {
        const id = this.newObject()
        this.request(registry, REGISTRY.bind, body.readUInt32LE(0), name, version, id)
        return id
      },
    }
  }

  #receive(chunk: Buffer): void {
    this.#unread = Buffer.concat([this.#unread, chunk])
    while (this.#unread.length >= HEADER) {
      const message = this.#unread
      const size = message.readUInt16LE(6)
      if (size < HEADER) this.close()
      if (size < HEADER || size > message.length) return
      this.#unread = message.subarray(size)
      this.#listeners.get(message.readUInt32LE(0))?.(message.readUInt16LE(4), message.subarray(HEADER, size))
    }
  }
}
