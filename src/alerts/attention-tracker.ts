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
/** Where a look is slow, as it is on Windows, the rest after it is this many times as long. */
const REST_PER_WORK = 10
/** A longer gap between two looks is a sleep or a step of the clock. */
const LONGEST_GAP_MS = PROBE_LIMIT_MS * (REST_PER_WORK + 2)

export interface Probes {
  user(): UserPresence | Promise<UserPresence>
  hasFocus(session: SessionView): Promise<boolean | undefined>
}

export interface Request {
  alarm: Alarm
  withFocus: boolean
}

function expiry({ at, user, tookMs }: AttentionSample): number {
  const interval = isAtMachine(user) ? PRESENT_INTERVAL_MS : AWAY_INTERVAL_MS
  return at + Math.max(interval, Math.min(tookMs, PROBE_LIMIT_MS) * REST_PER_WORK)
}

function attendedMs(previous: AttentionSample | undefined, user: UserPresence, at: number): number {
  if (!previous) return 0
  const attended = isAtMachine(previous.user) && isAtMachine(user)
  const elapsed = Math.min(Math.max(at - previous.at, 0), LONGEST_GAP_MS)
  return previous.attendedMs + (attended ? elapsed : 0)
}

/** Finds out where the user's attention is, for as long as an alarm depends on it. */
export class AttentionTracker {
  private readonly looks = new Map<string, AttentionSample>()
  private readonly looking = new Set<string>()

  constructor(
    private readonly probes: Probes,
    private readonly clock: Clock,
    private readonly onLook: () => void,
  ) {}

  latest({ episode }: Alarm): AttentionSample | undefined {
    return this.looks.get(episode)
  }

  /** The latest look, if it is recent enough to act on. */
  current(alarm: Alarm, now: number): AttentionSample | undefined {
    const look = this.latest(alarm)
    return look && now >= look.at && now < expiry(look) ? look : undefined
  }

  keepOnly(episodes: ReadonlySet<string>): void {
    for (const episode of this.looks.keys()) if (!episodes.has(episode)) this.looks.delete(episode)
  }

  /** Looks again where that is due, and returns the times at which it next will be. */
  follow(requests: readonly Request[], now: number): number[] {
    const free = requests.filter(({ alarm }) => !this.looking.has(alarm.episode))
    // The others are looked at together, so that a burst stays one. A dangerous one waits for none of them.
    const dangerous = free.filter(({ alarm }) => alarm.state === 'dangerous')
    const others = free.filter((request) => !dangerous.includes(request))
    return [
      ...this.followTogether(dangerous, DANGEROUS_PROBE_LIMIT_MS, now),
      ...this.followTogether(others, PROBE_LIMIT_MS, now),
    ]
  }

  private followTogether(requests: Request[], firstLimitMs: number, now: number): number[] {
    const looks = requests.flatMap(({ alarm }) => this.current(alarm, now) ?? [])
    if (looks.length === requests.length) return looks.map(expiry)
    // Once an alarm is known to be in front of the user, a slow probe delays nothing that is urgent.
    const known = requests.every(({ alarm }) => this.latest(alarm)?.focused)
    void this.look(requests, known ? PROBE_LIMIT_MS : firstLimitMs)
    return []
  }

  private async look(requests: Request[], limitMs: number): Promise<void> {
    const startedAt = this.clock.now()
    for (const { alarm } of requests) this.looking.add(alarm.episode)
    const user = (await this.within(limitMs, () => this.probes.user())) ?? NO_SIGN_OF_USER
    const focus = await Promise.all(
      requests.map(({ alarm, withFocus }) =>
        withFocus && alarm.pid !== undefined && isAtKeyboard(user)
          ? this.within(limitMs, () => this.probes.hasFocus(alarm))
          : undefined,
      ),
    )
    const at = this.clock.now()
    for (const [i, { alarm }] of requests.entries()) {
      this.record(alarm, { at, tookMs: at - startedAt, user, focused: focus[i] })
    }
    this.onLook()
  }

  private record(alarm: Alarm, found: Omit<AttentionSample, 'quickChat' | 'attendedMs'>): void {
    const previous = this.latest(alarm)
    this.looks.set(alarm.episode, {
      ...found,
      quickChat: previous?.quickChat ?? isQuickChat(alarm, found.user, found.focused),
      attendedMs: attendedMs(previous, found.user, found.at),
    })
    this.looking.delete(alarm.episode)
  }

  /** A probe that fails or is late knows nothing. */
  private within<Value>(ms: number, probe: () => Value | Promise<Value>): Promise<Value | undefined> {
    return new Promise((resolve) => {
      const cancel = this.clock.after(ms, () => resolve(undefined))
      Promise.resolve()
        .then(probe)
        .then(resolve, () => resolve(undefined))
        .finally(cancel)
    })
  }
}
