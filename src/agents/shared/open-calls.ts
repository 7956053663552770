import type { CallOutcome, EventBody, ToolCall } from '../../engine/events/events.ts'
import { RecentMap } from '../../util/recent-map.ts'

export type Send = (event: EventBody) => void

/** A decoder's calls that have no result yet, by id. `Notes` is whatever else it must remember about one. */
export class OpenCalls<Notes = unknown> extends RecentMap<string, { call: ToolCall } & Notes> {
  readonly #send: Send

  constructor(send: Send) {
    super(256)
    this.#send = send
  }

  open(call: ToolCall, notes: Notes): void {
    this.set(call.id, { call, ...notes })
    this.#send({ kind: 'call', call })
  }

  close(callId: string, outcome: CallOutcome, text: string, unchecked?: boolean): void {
    this.delete(callId)
    this.#send({ kind: 'result', callId, outcome, text, ...(unchecked && { unchecked }) })
  }
}
