import type { Alarm } from '../engine/notify/notices.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import type { Clock } from '../monitor/types.ts'
import {
  type AttentionSample,
  isAtKeyboard,
  isAtMachine,
  isQuickChat,
  NO_SIGN_OF_USER,
} from './policy/suppression.ts'
import type { UserPresence } from './types.ts'

const PRESENT_INTERVAL_MS = 2000
const AWAY_INTERVAL_MS = 10_000
const PROBE_LIMIT_MS = 3000
const DANGEROUS_PROBE_LIMIT_MS = 250
/** A slow sample is followed by a longer pause: one that took 1 s, as on Windows, by 10 s. */
const PAUSE_PER_PROBE_TIME = 10
/** A longer gap between two samples is a sleep or a step of the clock. */
const LONGEST_GAP_MS = PROBE_LIMIT_MS * (PAUSE_PER_PROBE_TIME + 2)

export interface Probes {
  user(): UserPresence | Promise<UserPresence>
  hasFocus(session: SessionView): Promise<boolean | undefined>
}

export interface SampleRequest {
  alarm: Alarm
  withFocus: boolean
}

function expiry({ at, user, tookMs }: AttentionSample): number {
  const interval = isAtMachine(user) ? PRESENT_INTERVAL_MS : AWAY_INTERVAL_MS
  return at + Math.max(interval, Math.min(tookMs, PROBE_LIMIT_MS) * PAUSE_PER_PROBE_TIME)
}

function attendedMs(previous: AttentionSample | undefined, user: UserPresence, at: number): number {
  if (!previous) return 0
  const attended = isAtMachine(previous.user) && isAtMachine(user)
  const elapsed = Math.min(Math.max(at - previous.at, 0), LONGEST_GAP_MS)
  return previous.attendedMs + (attended ? elapsed : 0)
}

/** Finds out where the user's attention is, for as long as an alarm depends on it. */
export class AttentionTracker {
  readonly #samples = new Map<string, AttentionSample>()
  readonly #sampling = new Set<string>()

  constructor(
    private readonly probes: Probes,
    private readonly clock: Clock,
    private readonly onSample: () => void,
  ) {}

  latest({ episode }: Alarm): AttentionSample | undefined {
    return this.#samples.get(episode)
  }

  /** The latest sample, if it is recent enough to act on. */
  current(alarm: Alarm, now: number): AttentionSample | undefined {
    const sample = this.latest(alarm)
    return sample && now >= sample.at && now < expiry(sample) ? sample : undefined
  }

  keepOnly(episodes: ReadonlySet<string>): void {
    for (const episode of this.#samples.keys()) if (!episodes.has(episode)) this.#samples.delete(episode)
  }

  /** Samples again where that is due, and returns the times at which it next will be. */
  follow(requests: readonly SampleRequest[], now: number): number[] {
    const free = requests.filter(({ alarm }) => !this.#sampling.has(alarm.episode))
    // The others are sampled together, so that a burst stays one. A dangerous one waits for none of them.
    const dangerous = free.filter(({ alarm }) => alarm.state === 'dangerous')
    const others = free.filter((request) => !dangerous.includes(request))
    return [
      ...this.#followTogether(dangerous, DANGEROUS_PROBE_LIMIT_MS, now),
      ...this.#followTogether(others, PROBE_LIMIT_MS, now),
    ]
  }

  #followTogether(requests: SampleRequest[], firstLimitMs: number, now: number): number[] {
    const samples = requests.flatMap(({ alarm }) => this.current(alarm, now) ?? [])
    if (samples.length === requests.length) return samples.map(expiry)
    // Once an alarm is known to be in front of the user, a slow probe delays nothing that is urgent.
    const known = requests.every(({ alarm }) => this.latest(alarm)?.focused)
    void this.#sample(requests, known ? PROBE_LIMIT_MS : firstLimitMs)
    return []
  }

  async #sample(requests: SampleRequest[], limitMs: number): Promise<void> {
    const startedAt = this.clock.now()
    for (const { alarm } of requests) this.#sampling.add(alarm.episode)
    const user = (await this.#within(limitMs, () => this.probes.user())) ?? NO_SIGN_OF_USER
    const focus = await Promise.all(
      requests.map(({ alarm, withFocus }) =>
        withFocus && alarm.pid !== undefined && isAtKeyboard(user)
          ? this.#within(limitMs, () => this.probes.hasFocus(alarm))
          : undefined,
      ),
    )
    const at = this.clock.now()
    for (const [i, { alarm }] of requests.entries()) {
      this.#record(alarm, { at, tookMs: at - startedAt, user, focused: focus[i] })
    }
    this.onSample()
  }

  #record(alarm: Alarm, found: Omit<AttentionSample, 'quickChat' | 'attendedMs'>): void {
    const previous = this.latest(alarm)
    this.#samples.set(alarm.episode, {
      ...found,
      quickChat: previous?.quickChat ?? isQuickChat(alarm, found.user, found.focused),
      attendedMs: attendedMs(previous, found.user, found.at),
    })
    this.#sampling.delete(alarm.episode)
  }

  /** A probe that fails or is late knows nothing. */
  #within<Value>(ms: number, probe: () => Value | Promise<Value>): Promise<Value | undefined> {
    return new Promise((resolve) => {
      const cancel = this.clock.after(ms, () => resolve(undefined))
      Promise.resolve()
        .then(probe)
        .then(resolve, () => resolve(undefined))
        .finally(cancel)
    })
  }
}
