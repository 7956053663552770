import { type Alarm, BURST_LIMIT } from '../../engine/notify/notices.ts'
import type { AlarmState, Problem } from '../../engine/view/snapshot.ts'
import type { Settings } from '../../store/settings-schema.ts'
import { ALERT_WORDS, detailedText, discreetText, type Message, summaryText } from '../../text/alerts.ts'
import type { Language } from '../../text/language.ts'
import { messageOf } from '../../util/errors.ts'
import type { Channel, DeliveryFailure } from '../delivery-queue.ts'
import type { AlertServiceOptions } from '../types.ts'
import { publish } from './ntfy.ts'

/** On ntfy's scale 3 is the default, and 4 and 5 vibrate for longer and pop over other apps. */
const PRIORITY: Record<AlarmState, number> = { dangerous: 5, erroring: 4, stuck: 4, waiting: 3 }

export class Phone implements Channel {
  readonly name = 'phone'

  constructor(
    private readonly setting: () => Settings['phone'],
    private readonly language: () => Language,
    private readonly storedToken: AlertServiceOptions['phoneToken'],
  ) {}

  isConfigured(): boolean {
    return this.setting() !== undefined
  }

  pack(alarms: Alarm[]): Alarm[][] {
    const others = alarms.filter(({ state }) => state !== 'dangerous')
    const together = others.length > BURST_LIMIT ? others : []
    const alone = alarms.filter((alarm) => !together.includes(alarm)).map((alarm) => [alarm])
    return together.length > 0 ? [...alone, together] : alone
  }

  async deliver(alarms: Alarm[], onSent: () => void): Promise<DeliveryFailure | undefined> {
    const [only] = alarms.length === 1 ? alarms : []
    const describe = this.setting()?.details ? detailedText : discreetText
    const message = only ? describe(only, this.language()) : summaryText(alarms, this.language())
    const priority = Math.max(...alarms.map(({ state }) => PRIORITY[state]))
    const failure = await this.#send(message, priority)
    if (!failure) onSent()
    return failure
  }

  async test(): Promise<Problem | undefined> {
    const message = { title: 'Beckon', body: ALERT_WORDS[this.language()].phoneTest }
    return (await this.#send(message, PRIORITY.waiting))?.problem
  }

  async #send(message: Message, priority: number): Promise<DeliveryFailure | undefined> {
    const phone = this.setting()
    if (!phone) return { problem: { code: 'phone-failed', key: 'phone' } }
    try {
      const token = (await this.storedToken?.(new URL(phone.server).origin)) || process.env.BECKON_NTFY_TOKEN
      return await publish(
        { server: phone.server, topic: phone.topic, token: token?.trim() },
        message,
        priority,
      )
    } catch (error) {
      return { problem: { code: 'phone-failed', detail: messageOf(error) } }
    }
  }
}
