import type { Alarm } from '../engine/notify/notices.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import type { Clock } from '../monitor/types.ts'
import type { Sender } from '../store/sender.ts'
import { backOffMs } from '../util/back-off.ts'

const LOCK_RETRY_MS = 2000

/** A way out of this process. */
export interface Channel {
  name: string
  /** Whether a failed delivery is tried again. Otherwise each alarm gets one attempt. */
  retries: boolean
  isConfigured(): boolean
  /** Divides alarms into deliveries. */
  pack(alarms: Alarm[]): Alarm[][]
  deliver(alarms: Alarm[]): Promise<Problem | undefined>
}

export interface DeliveryQueueOptions {
  sender: Sender
  clock: Clock
  /** After each attempt, with its failure if it had one. */
  report(problem: Problem | undefined): void
  /** Something has settled, so the alarms should be offered again. */
  wake(): void
}

interface Delivery {
  status: 'waiting' | 'busy' | 'done'
  failures: number
  notBefore: number
}

/** Gets each alarm through one channel once, across all Beckon processes. */
export class DeliveryQueue {
  readonly #deliveries = new Map<string, Delivery>()

  constructor(
    private readonly channel: Channel,
    private readonly options: DeliveryQueueOptions,
  ) {}

  owes({ episode }: Alarm): boolean {
    return this.channel.isConfigured() && this.#deliveries.get(episode)?.status !== 'done'
  }

  keepOnly(episodes: ReadonlySet<string>): void {
    for (const episode of this.#deliveries.keys())
      if (!episodes.has(episode)) this.#deliveries.delete(episode)
  }

  /** Sends what is due, and returns when the rest will be. An alarm that is no longer offered is dropped. */
  offer(alarms: readonly Alarm[], now: number): number[] {
    const waiting = alarms.filter((alarm) => this.owes(alarm) && this.#delivery(alarm).status === 'waiting')
    const due = waiting.filter((alarm) => this.#delivery(alarm).notBefore <= now)
    if (due.length > 0) void this.#dispatch(due)
    return waiting.map((alarm) => this.#delivery(alarm).notBefore).filter((time) => time > now)
  }

  #delivery({ episode }: Alarm): Delivery {
    const delivery = this.#deliveries.get(episode) ?? { status: 'waiting', failures: 0, notBefore: 0 }
    this.#deliveries.set(episode, delivery)
    return delivery
  }

  #receipt({ episode }: Alarm): string {
    return `${this.channel.name} ${episode}`
  }

  #update(alarms: Alarm[], change: Partial<Delivery>): void {
    for (const alarm of alarms) Object.assign(this.#delivery(alarm), change)
  }

  async #dispatch(alarms: Alarm[]): Promise<void> {
    const { sender, clock, wake } = this.options
    this.#update(alarms, { status: 'busy' })
    const mayDeliver = await sender.acquire()
    const receipts = new Set(sender.receipts())
    const unsent = alarms.filter(
      (alarm) => this.#deliveries.has(alarm.episode) && !receipts.has(this.#receipt(alarm)),
    )
    this.#update(
      alarms.filter((alarm) => !unsent.includes(alarm)),
      { status: 'done' },
    )
    if (mayDeliver) for (const batch of this.channel.pack(unsent)) void this.#deliver(batch)
    else this.#update(unsent, { status: 'waiting', notBefore: clock.now() + LOCK_RETRY_MS })
    wake()
  }

  async #deliver(alarms: Alarm[]): Promise<void> {
    const { sender, clock, report, wake } = this.options
    const { retries } = this.channel
    const receipts = alarms.map((alarm) => this.#receipt(alarm))
    if (!retries) sender.addReceipts(receipts)
    const problem = await this.channel.deliver(alarms)
    if (retries && problem) {
      const failures = 1 + Math.max(...alarms.map((alarm) => this.#delivery(alarm).failures))
      this.#update(alarms, { status: 'waiting', failures, notBefore: clock.now() + backOffMs(failures) })
    } else {
      if (retries) sender.addReceipts(receipts)
      this.#update(alarms, { status: 'done' })
    }
    report(problem)
    wake()
  }
}
