import type { Row } from '../agent.ts'
import { asRow } from '../shared/fields.ts'
import { ownWords, readUserText } from './user-text.ts'

/**
 * A fork's log opens with a copy of its source's messages. Copied replies are marked, but copied
 * prompts often are not, so within a copy a prompt is held until the rows after it show whose it is.
 */
export class CopiedHistory {
  #phase: 'start' | 'undecided' | 'copy' | 'own' = 'start'
  #heldPrompt: Row | undefined

  /** @param idInName The session that the log's file is named after, if any. */
  constructor(private readonly idInName: string | undefined) {}

  /** Passes the row on to `decode` if it is the session's own, after any prompt that was held. */
  filter(row: Row, decode: (own: Row) => boolean): boolean {
    if (this.#phase === 'own') return decode(row)
    if (isMarkedAsCopy(row, this.idInName ?? row.sessionId)) {
      this.#phase = 'copy'
    } else if (this.#endsCopy(row)) {
      if (this.#heldPrompt) decode(this.#heldPrompt)
      this.end()
    } else if (this.#phase === 'start') {
      // A list of the tools used so far, ahead of every message, can only be inherited.
      if (row.type === 'tools-used') this.#phase = 'copy'
      else if (row.type === 'user') this.#phase = 'undecided'
    }
    if (this.#phase !== 'copy' || !('parentUuid' in row)) return decode(row)

    if (row.type === 'assistant') this.#heldPrompt = undefined
    else if (isPrompt(row)) this.#heldPrompt = row
    return true
  }

  /** Whether the rows now being read are the source's. */
  get isCopying(): boolean {
    return this.#phase === 'copy'
  }

  end(): void {
    this.#phase = 'own'
    this.#heldPrompt = undefined
  }

  #endsCopy({ type }: Row): boolean {
    return type === 'assistant' || type === 'api-request' || (type === 'last-prompt' && !!this.#heldPrompt)
  }
}

function isMarkedAsCopy(row: Row, sessionId: unknown): boolean {
  const madeIn = row.requestSessionId ?? asRow(row.forkedFrom).sessionId ?? row.sessionId
  return 'parentUuid' in row && typeof madeIn === 'string' && madeIn !== sessionId
}

function isPrompt(row: Row): boolean {
  const text = row.type === 'user' ? ownWords(asRow(row.message).content) : undefined
  return text !== undefined && readUserText(row, text).kind === 'prompt'
}
