import type { EventBody } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { asText } from '../shared/fields.ts'

type Send = (at: number | undefined, event: EventBody) => void

export const timeOf = ({ timestamp }: Row): number | undefined =>
  Date.parse(asText(timestamp) ?? '') || undefined

/** Sends a log's events and knows whether a turn is open. It can hold one event until the next row confirms it. */
export class Turns {
  isOpen = false
  held?: { at: number | undefined; event: EventBody }
  readonly #send: Send

  constructor(send: Send) {
    this.#send = send
  }

  send(at: number | undefined, event: EventBody): void {
    const { kind } = event
    if (kind === 'turn-end' || kind === 'resumed') this.isOpen = false
    else
      this.isOpen ||= kind === 'prompt' || kind === 'continuation' || kind === 'turn-start' || kind === 'call'
    this.#send(at, event)
  }

  open(at: number | undefined): void {
    if (!this.isOpen) this.send(at, { kind: 'turn-start' })
  }

  hold(at: number | undefined, event: EventBody): void {
    this.held = { at, event }
  }

  dropHeld(): void {
    this.held = undefined
  }

  sendHeld(): void {
    const { held } = this
    this.dropHeld()
    if (held) this.send(held.at, held.event)
  }

  /** Something happened that may have ended the turn, and the log will not say. */
  doubt(): void {
    if (this.isOpen) this.send(undefined, { kind: 'text', text: '', mayEndTurn: true })
  }
}
