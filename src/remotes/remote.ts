import type { Change, Problem, SessionView } from '../engine/view/snapshot.ts'
import type { Clock } from '../monitor/types.ts'
import { backOffMs } from '../util/back-off.ts'
import { healthLine, type SessionLine, sessionLine } from './line.ts'
import { CONNECT_TIMEOUT_S, type Connect } from './ssh.ts'
import { lostView, remoteKey, remoteView } from './view.ts'

const SESSION_LIMIT = 200
const IDLE_LISTED_MS = 12 * 3_600_000
/** A link that has lasted this long is sound, even if it has had nothing to say. */
const STEADY_MS = (CONNECT_TIMEOUT_S + 20) * 1000

export interface RemoteOptions {
  clock: Clock
  connect: Connect
  onChange(change: Change): void
  /** Its sessions or problems are different now. */
  onUpdate(): void
}

interface Entry {
  session: SessionView
  /** When the link that told of it broke. Unset once a new link has told of it again. */
  lostAt?: number
  /** The last episode that a change has notified. */
  notified?: string
}

/** One other machine, followed for as long as the settings list it. */
export class Remote {
  readonly #entries = new Map<string, Entry>()
  readonly #followedSince: number
  #failures = 0
  #unreachable?: string
  #invalidLines = 0
  #ownProblems: Problem[] = []
  #disconnect?: () => void
  #cancelTimer?: () => void

  constructor(
    private readonly host: string,
    private readonly options: RemoteOptions,
  ) {
    this.#followedSince = options.clock.now()
    this.#connect()
  }

  sessions(): SessionView[] {
    const listedFrom = this.options.clock.now() - IDLE_LISTED_MS
    return [...this.#entries.values()]
      .map(({ session, lostAt }) => (lostAt === undefined ? session : lostView(session, lostAt)))
      .filter(({ state, since }) => state !== 'idle' || since > listedFrom)
  }

  problems(): Problem[] {
    const { host } = this
    const count = this.#invalidLines
    if (this.#unreachable !== undefined)
      return [{ code: 'remote-unreachable', host, detail: this.#unreachable }]
    const invalid: Problem[] = count > 0 ? [{ code: 'remote-invalid', host, count }] : []
    return [...invalid, ...this.#ownProblems]
  }

  close(): void {
    this.#cancelTimer?.()
    this.#disconnect?.()
  }

  #connect(): void {
    const { clock, connect, onUpdate } = this.options
    this.#invalidLines = 0
    this.#ownProblems = []
    this.#cancelTimer = clock.after(STEADY_MS, () => {
      this.#failures = 0
      this.#unreachable = undefined
      onUpdate()
    })
    try {
      this.#disconnect = connect(this.host, {
        row: (row) => this.#receive(row),
        fault: () => this.#receive(undefined),
        ended: (reason) => this.#lose(reason),
      })
    } catch (error) {
      this.#lose(String(error))
    }
  }

  #receive(row: unknown): void {
    const line = sessionLine.safeParse(row).data
    const health = line ? undefined : healthLine.safeParse(row).data
    if (line || health) this.#unreachable = undefined
    else this.#invalidLines += 1
    if (health) this.#ownProblems = health.problems.map((problem) => ({ ...problem, host: this.host }))
    // A line with a host is about a third machine, or about this one.
    if (line && !line.host) this.#accept(line)
    this.options.onUpdate()
  }

  #accept(line: SessionLine): void {
    const { host } = this
    const now = this.options.clock.now()
    const key = remoteKey(host, line)
    const before = this.#entries.get(key)
    const session = remoteView(line, {
      host,
      now,
      followedSince: this.#followedSince,
      previous: before?.session,
    })
    const notify = session.fresh && before?.notified !== session.episode
    this.#entries.delete(key)
    this.#entries.set(key, { session, notified: notify ? session.episode : before?.notified })
    if (this.#entries.size > SESSION_LIMIT) this.#forgetOne()
    const repeated = before?.session.reason === session.reason && before.session.episode === session.episode
    if (!repeated || before.lostAt !== undefined) this.options.onChange({ at: now, notify, session })
  }

  /** The one least recently heard of, and an idle one if there is any. */
  #forgetOne(): void {
    const all = [...this.#entries.values()]
    const oldest =
      all.find(({ session, lostAt }) => lostAt !== undefined || session.state === 'idle') ?? all[0]
    if (oldest) this.#entries.delete(oldest.session.key)
  }

  #lose(reason: string): void {
    const { clock, onChange, onUpdate } = this.options
    const at = clock.now()
    this.#unreachable = reason
    this.#failures += 1
    this.#cancelTimer?.()
    this.#cancelTimer = clock.after(backOffMs(this.#failures), () => this.#connect())
    for (const entry of this.#entries.values()) {
      if (entry.lostAt !== undefined || entry.session.state === 'idle') continue
      entry.lostAt = at
      onChange({ at, notify: false, session: lostView(entry.session, at) })
    }
    onUpdate()
  }
}
