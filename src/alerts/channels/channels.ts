import { isDeepStrictEqual } from 'node:util'
import type { Problem } from '../../engine/view/snapshot.ts'
import type { Clock } from '../../monitor/types.ts'
import { Sender } from '../../store/sender.ts'
import type { Settings } from '../../store/settings-schema.ts'
import { chooseLanguage } from '../../text/language.ts'
import { type Channel, DeliveryQueue } from '../delivery-queue.ts'
import type { DeliveryRecords } from '../delivery-records.ts'
import type { AlertServiceOptions } from '../types.ts'
import { OnAlert } from './on-alert.ts'
import { Phone } from './phone.ts'

const LOCK_RETRY_MS = 10_000

export interface ChannelsOptions
  extends Pick<AlertServiceOptions, 'paths' | 'systemLocale' | 'phoneToken' | 'passive' | 'isTray'> {
  clock: Clock
  records: DeliveryRecords
  settings(): Settings
  /** Replaces the problem that `source` reported before. */
  report(source: string, problem: Problem | undefined): void
  wake(): void
}

/** The ways out of this process, and the lock that lets only one process use them. */
export class Channels {
  readonly phone: DeliveryQueue
  readonly onAlert: DeliveryQueue
  readonly #sender: Sender
  readonly #phoneChannel: Phone
  #cancelLockRetry?: () => void

  constructor(private readonly options: ChannelsOptions) {
    const { paths, clock, settings, report, wake, passive, records } = options
    const language = () => chooseLanguage(settings().language, options.systemLocale)
    const isSender = () => this.isSender()
    const deliveryQueue = (channel: Channel) =>
      new DeliveryQueue(channel, {
        isSender,
        records,
        clock,
        wake,
        report: (problem) => report(channel.name, problem),
      })
    this.#sender = new Sender(paths.data, (problem) => this.#reportLock(problem), options.isTray)
    this.#phoneChannel = new Phone(
      () => (passive ? undefined : settings().phone),
      language,
      options.phoneToken,
    )
    this.phone = deliveryQueue(this.#phoneChannel)
    this.onAlert = deliveryQueue(
      new OnAlert(() => (passive ? undefined : settings().onAlert), language, clock),
    )
  }

  /** The lock is taken ahead of any alarm, so that a `watch` knows of the tray before it would send. */
  applySettings(previous?: Settings): void {
    const settings = this.options.settings()
    for (const key of ['phone', 'onAlert'] as const) {
      if (previous && !isDeepStrictEqual(previous[key], settings[key])) this[key].forgetFailures()
    }
    const sends = settings.phone || settings.onAlert || settings.sidecar.mode === 'smart'
    void (sends ? this.isSender() : this.#sender.release())
  }

  async isSender(): Promise<boolean> {
    return !this.options.passive && this.#sender.acquire()
  }

  async testPhone(): Promise<Problem | undefined> {
    const problem = await this.#phoneChannel.test()
    if (!problem) this.phone.forgetFailures()
    return problem
  }

  async close(): Promise<void> {
    await Promise.all([this.phone.finishSending(), this.onAlert.finishSending()])
    await this.#sender.release()
  }

  #reportLock(problem: Problem | undefined): void {
    this.options.report('sender', problem)
    this.#cancelLockRetry?.()
    if (problem) this.#cancelLockRetry = this.options.clock.after(LOCK_RETRY_MS, () => this.applySettings())
  }
}
