import type { Decoder, DecoderOptions, Emit, Row } from '../agent.ts'
import { shapeOfCall } from './calls.ts'
import type { Entry } from './entries.ts'

/** Its rows are the cursor's entries, most of which are events already. */
export class EntryDecoder implements Decoder {
  readonly #options: DecoderOptions
  #isInTurn = false
  #model?: string

  constructor(options: DecoderOptions) {
    this.#options = options
  }

  decode(row: Row, emit: Emit): boolean {
    const { time, body } = row as Entry
    switch (body.kind) {
      case 'unknown':
      case 'fault':
        return false
      case 'request':
        if (body.model && body.model !== this.#model)
          emit(time, { kind: 'facts', facts: { model: body.model } })
        this.#model = body.model
        // A finished background task starts a turn with no prompt.
        if (!this.#isInTurn) emit(time, { kind: 'turn-start' })
        this.#isInTurn = true
        emit(time, { kind: 'request' })
        return true
      case 'tool': {
        const { kind, input: args, ...call } = body
        emit(time, {
          kind: 'call',
          call: { ...shapeOfCall(call.tool, args, this.#options), ...call, args, isParallel: true },
        })
        return true
      }
      case 'prompt':
        this.#isInTurn = true
        break
      case 'turn-end':
      case 'resumed':
        this.#isInTurn = false
        break
    }
    emit(time, body)
    return true
  }
}
