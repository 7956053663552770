import { isSettledBySeeing } from '../engine/notify/dot.ts'
import {
  type Alarm,
  earliest,
  isOpenAlarm,
  isWithin,
  NO_NOTICES,
  planNotices,
  wakeHoldEnd,
} from '../engine/notify/notices.ts'
import type { Snapshot } from '../engine/view/snapshot.ts'
import type { Clock } from '../monitor/types.ts'
import { AttentionTracker, type Probes, type SampleRequest } from './attention-tracker.ts'
import type { DeliveryQueue } from './delivery-queue.ts'
import {
  type AlertPreferences,
  hasBeenSeen,
  heldByAttention,
  heldByPreferences,
  isAtMachine,
} from './policy/suppression.ts'
import type { Notifier } from './types.ts'

const PHONE_AFTER_MS = 30_000

export interface AnnouncerOptions {
  clock: Clock
  probes: Probes
  notifier: Notifier
  phone: DeliveryQueue
  onAlert: DeliveryQueue
  alertPreferences(): AlertPreferences
  markSeen(episodes: string[]): void
}

/**
 * Decides who is told of which alarm, and when. Every review starts again from the latest snapshot,
 * so an alarm that was held is told as soon as nothing holds it, unless it has ended by then.
 */
export class Announcer {
  readonly #attention: AttentionTracker
  #notices = NO_NOTICES
  #alarms: Alarm[] = []
  #wokeAt?: number
  #cancelTimer?: () => void

  constructor(private readonly options: AnnouncerOptions) {
    this.#attention = new AttentionTracker(options.probes, options.clock, () => this.#afterSample())
  }

  update({ sessions, wokeAt }: Pick<Snapshot, 'sessions' | 'wokeAt'>): void {
    this.#alarms = sessions.filter(isOpenAlarm)
    this.#wokeAt = wokeAt
    const episodes = new Set(this.#alarms.map(({ episode }) => episode))
    for (const keeper of [this.#attention, this.options.phone, this.options.onAlert])
      keeper.keepOnly(episodes)
    this.review()
  }

  review(): void {
    const { clock, onAlert } = this.options
    const now = clock.now()
    const alertPreferences = this.options.alertPreferences()
    const wanted = this.#alarms.filter((alarm) => !heldByPreferences(alarm, alertPreferences))
    const noticeAt = this.#notify(wanted, now)
    const told = wanted.filter((alarm) => this.#notices.told.has(alarm.episode))
    const nextAt = earliest([
      noticeAt,
      ...onAlert.offer(told, now),
      ...this.#offerToPhone(told, now),
      ...this.#attention.follow(this.#samplesNeeded(wanted), now),
    ])
    this.#cancelTimer?.()
    this.#cancelTimer = nextAt === undefined ? undefined : clock.after(nextAt - now, () => this.review())
  }

  /** Withdraws what is showing, since nothing will keep it true. */
  close(): void {
    this.update({ sessions: [] })
  }

  #afterSample(): void {
    const seen = this.#alarms.filter((alarm) => {
      const sample = this.#attention.latest(alarm)
      return sample && hasBeenSeen(alarm, sample)
    })
    this.#alarms = this.#alarms.filter((alarm) => !seen.includes(alarm))
    if (seen.length > 0) this.options.markSeen(seen.map(({ episode }) => episode))
    this.review()
  }

  #notify(wanted: Alarm[], now: number): number | undefined {
    const mayTell = (alarm: Alarm) => {
      const sample = this.#attention.current(alarm, now)
      return wanted.includes(alarm) && sample !== undefined && !heldByAttention(alarm, sample)
    }
    const plan = planNotices(this.#notices, { now, wokeAt: this.#wokeAt, alarms: this.#alarms, mayTell })
    this.#notices = plan.state
    for (const id of plan.withdraw) this.options.notifier.withdraw(id)
    for (const notice of plan.show) this.options.notifier.show(notice)
    return plan.nextAt
  }

  #offerToPhone(told: Alarm[], now: number): number[] {
    const { phone } = this.options
    const dueAt = (alarm: Alarm) =>
      Math.max(
        isWithin(PHONE_AFTER_MS, alarm.since, now) ? alarm.since + PHONE_AFTER_MS : now,
        wakeHoldEnd(alarm, now, this.#wokeAt) ?? now,
      )
    const missed = told.filter((alarm) => {
      const sample = this.#attention.current(alarm, now)
      return phone.owes(alarm) && sample !== undefined && !isAtMachine(sample.user)
    })
    const due = missed.filter((alarm) => dueAt(alarm) <= now)
    return [...phone.offer(due, now), ...missed.map(dueAt).filter((time) => time > now)]
  }

  #samplesNeeded(wanted: Alarm[]): SampleRequest[] {
    return this.#alarms.flatMap((alarm) => {
      const untold = wanted.includes(alarm) && !this.#notices.told.has(alarm.episode)
      const withFocus = untold || isSettledBySeeing(alarm.reason)
      const forPhone = wanted.includes(alarm) && this.options.phone.owes(alarm)
      return withFocus || forPhone ? { alarm, withFocus } : []
    })
  }
}
