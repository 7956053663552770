import { type Alarm, isWithin } from '../engine/notify/notices.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import type { Clock } from '../monitor/types.ts'
import { backOffMs } from '../util/back-off.ts'
import type { DeliveryRecords } from './delivery-records.ts'

const LOCK_RETRY_MS = 2000
/** A wrong token or a used-up quota seldom passes by itself, and servers ban clients that keep trying. */
const LONGEST_PAUSE_AFTER_REFUSAL_MS = 15 * 60_000

export interface DeliveryFailure {
  problem: Problem
  /** The other side was reached, and said no. */
  isRefusal?: boolean
}

/** A way out of this process: the phone, or the user's program. */
export interface Channel {
  name: string
  isConfigured(): boolean
  /** Divides alarms into the batches that go out as one message. */
  pack(alarms: Alarm[]): Alarm[][]
  /** Calls `onSent` as soon as the alarms have arrived. Unless it has, they are tried again. */
  deliver(alarms: Alarm[], onSent: () => void): Promise<DeliveryFailure | undefined>
}

export interface DeliveryQueueOptions {
  isSender(): Promise<boolean>
  records: Pick<DeliveryRecords, 'receipts' | 'addReceipts'>
  clock: Clock
  /** After each attempt, with its failure if it had one. */
  report(problem: Problem | undefined): void
  /** An attempt has ended, so the alarms should be offered again. */
  wake(): void
}

interface Delivery {
  status: 'waiting' | 'busy' | 'done'
  failures: number
  pausedAt: number
  pauseMs: number
}

/** Gets each alarm through one channel once, across all Beckon processes and their restarts. */
export class DeliveryQueue {
  readonly #deliveries = new Map<string, Delivery>()
  readonly #sending = new Set<Promise<void>>()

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

  /** Sends what is due, and returns when the rest will be. */
  offer(alarms: readonly Alarm[], now: number): number[] {
    const due: Alarm[] = []
    const dueLater: number[] = []
    for (const alarm of alarms.filter((each) => this.owes(each))) {
      const delivery = this.#deliveries.get(alarm.episode) ?? {
        status: 'waiting',
        failures: 0,
        pausedAt: 0,
        pauseMs: 0,
      }
      this.#deliveries.set(alarm.episode, delivery)
      if (delivery.status === 'busy') continue
      if (isWithin(delivery.pauseMs, delivery.pausedAt, now))
        dueLater.push(delivery.pausedAt + delivery.pauseMs)
      else due.push(alarm)
    }
    if (due.length > 0) void this.#dispatch(due)
    return dueLater
  }

  /** The cause of the failures may have been removed, so they are tried again at once. */
  forgetFailures(): void {
    for (const delivery of this.#deliveries.values()) Object.assign(delivery, { failures: 0, pauseMs: 0 })
    this.options.report(undefined)
    this.options.wake()
  }

  /** Resolves when each send that is under way has its receipt, or has failed. */
  async finishSending(): Promise<void> {
    await Promise.all(this.#sending)
  }

  #receipt({ episode }: Alarm): string {
    return `${this.channel.name} ${episode}`
  }

  #update(alarms: Alarm[], change: Partial<Delivery>): void {
    for (const { episode } of alarms) Object.assign(this.#deliveries.get(episode) ?? {}, change)
  }

  async #dispatch(alarms: Alarm[]): Promise<void> {
    const { isSender, records, clock, wake } = this.options
    this.#update(alarms, { status: 'busy' })
    const mayDeliver = await isSender()
    const receipts = records.receipts()
    const sent = alarms.filter((alarm) => receipts.has(this.#receipt(alarm)))
    const unsent = alarms.filter((alarm) => !sent.includes(alarm) && this.#deliveries.has(alarm.episode))
    this.#update(sent, { status: 'done' })
    if (mayDeliver) for (const batch of this.channel.pack(unsent)) this.#send(batch)
    else this.#update(unsent, { status: 'waiting', pausedAt: clock.now(), pauseMs: LOCK_RETRY_MS })
    wake()
  }

  #send(alarms: Alarm[]): void {
    const sending = new Promise<void>((resolve) => void this.#deliver(alarms, resolve).finally(resolve))
    this.#sending.add(sending)
    void sending.then(() => this.#sending.delete(sending))
  }

  async #deliver(alarms: Alarm[], onReceipt: () => void): Promise<void> {
    const { records, clock, report, wake } = this.options
    const failure = await this.channel.deliver(alarms, () => {
      records.addReceipts(alarms.map((alarm) => this.#receipt(alarm)))
      this.#update(alarms, { status: 'done' })
      onReceipt()
    })
    const unsent = alarms.filter(({ episode }) => this.#deliveries.get(episode)?.status === 'busy')
    const failures =
      1 + Math.max(0, ...unsent.map(({ episode }) => this.#deliveries.get(episode)?.failures ?? 0))
    const pauseMs = backOffMs(failures, failure?.isRefusal ? LONGEST_PAUSE_AFTER_REFUSAL_MS : undefined)
    this.#update(unsent, { status: 'waiting', failures, pausedAt: clock.now(), pauseMs })
    report(failure?.problem)
    wake()
  }
}
