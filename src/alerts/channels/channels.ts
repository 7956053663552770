import { isDeepStrictEqual } from 'node:util'
import type { Problem } from '../../engine/view/snapshot.ts'
import type { Clock } from '../../monitor/types.ts'
import { Sender } from '../../store/sender.ts'
import type { Settings } from '../../store/settings-schema.ts'
import { chooseLanguage } from '../../text/language.ts'
import { type Channel, DeliveryQueue } from '../delivery-queue.ts'
import type { AlertServiceOptions } from '../types.ts'
import { OnAlert } from './on-alert.ts'
import { Phone } from './phone.ts'

export interface ChannelsOptions
  extends Pick<AlertServiceOptions, 'paths' | 'systemLocale' | 'phoneToken' | 'passive'> {
  clock: Clock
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

  constructor(private readonly options: ChannelsOptions) {
    const { paths, clock, settings, report, wake, passive } = options
    const language = () => chooseLanguage(settings().language, options.systemLocale)
    const sender = new Sender(paths.data, (problem) => report('sender', problem))
    const deliveryQueue = (channel: Channel) =>
      new DeliveryQueue(channel, { sender, clock, wake, report: (problem) => report(channel.name, problem) })
    this.#sender = sender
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

  /** The lock is taken ahead of any alarm, so that it stays with the process that started first. */
  applySettings(previous?: Settings): void {
    const settings = this.options.settings()
    for (const key of ['phone', 'onAlert'] as const) {
      if (previous && !isDeepStrictEqual(previous[key], settings[key])) this.options.report(key, undefined)
    }
    const sends = settings.phone || settings.onAlert || settings.sidecar.mode === 'smart'
    void (sends ? this.isSender() : this.#sender.release())
  }

  async isSender(): Promise<boolean> {
    return !this.options.passive && this.#sender.acquire()
  }

  async testPhone(): Promise<Problem | undefined> {
    const problem = await this.#phoneChannel.test()
    if (!problem) this.options.report('phone', undefined)
    return problem
  }

  close(): Promise<void> {
    return this.#sender.release()
  }
}
