import { type Global, WaylandConnection } from './connection.ts'

/** The compositor speaks only when a pause this long begins or ends, so it is silent while the user is away. */
const PAUSE_MS = 5000
/**
 * A playing video holds the older protocols' timers, which looks like input that never pauses.
 * People do pause, so unbroken input is believed for this long only.
 */
const LONGEST_UNBROKEN_INPUT_MS = 5 * 60_000

/** In both protocols. The only other event says that input has resumed. */
const IDLE_EVENT = 0

interface IdleProtocol {
  interface: string
  version: number
  opcode: number
  args(timer: number, seat: number): number[]
}

const EXT_IDLE = {
  interface: 'ext_idle_notifier_v1',
  args: (timer: number, seat: number) => [timer, PAUSE_MS, seat],
}

/** The best first. */
const PROTOCOLS: IdleProtocol[] = [
  // get_input_idle_notification and get_idle_notification, in wayland-protocols' ext-idle-notify-v1.xml.
  { ...EXT_IDLE, version: 2, opcode: 2 },
  { ...EXT_IDLE, version: 1, opcode: 1 },
  // get_idle_timeout, in plasma-wayland-protocols' idle.xml.
  { interface: 'org_kde_kwin_idle', version: 1, opcode: 0, args: (timer, seat) => [timer, seat, PAUSE_MS] },
]

/** Follows the user's input through the compositor's idle protocol. */
export class CompositorIdle {
  readonly #connection: WaylandConnection
  readonly #now: () => number
  /** The last input, or while input goes on, the time up to which it is believed. */
  #inputUntil?: number

  constructor(socket: string, now: () => number = Date.now) {
    this.#now = now
    this.#connection = new WaylandConnection(socket, () => {
      this.#inputUntil = undefined
    })
    this.#connection.listGlobals((globals) => this.#startTimer(globals))
  }

  /** Undefined if the compositor does not tell, as on GNOME. */
  idleMs(): number | undefined {
    return this.#inputUntil === undefined ? undefined : Math.max(0, this.#now() - this.#inputUntil)
  }

  #startTimer(globals: Global[]): void {
    const find = (name: string, version: number) =>
      globals.find((global) => global.interface === name && global.version >= version)
    const seat = find('wl_seat', 1)
    for (const protocol of PROTOCOLS) {
      const notifier = find(protocol.interface, protocol.version)
      if (!seat || !notifier) continue
      const [seatId, notifierId] = [seat.bind(1), notifier.bind(protocol.version)]
      const timer = this.#connection.newObject((event) => this.#record(event === IDLE_EVENT))
      this.#connection.request(notifierId, protocol.opcode, ...protocol.args(timer, seatId))
      // A new timer starts as if input had just come, and the user has indeed just started Beckon or logged in.
      this.#record(false)
      return
    }
    this.#connection.close()
  }

  #record(isIdle: boolean): void {
    this.#inputUntil = this.#now() + (isIdle ? -PAUSE_MS : LONGEST_UNBROKEN_INPUT_MS)
  }
}
