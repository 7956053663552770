import { basename, dirname, parse } from 'node:path'
import type { EventBody, SessionFacts } from '../../engine/events/events.ts'
import { SECOND } from '../../engine/time.ts'
import type { Decoder, DecoderOptions, Emit, Row } from '../agent.ts'
import { asText, contentText, isRow } from '../shared/fields.ts'
import { endInNotice, opensHistory, readUserMessage, whyCutShort } from './messages.ts'
import { Replies } from './replies.ts'
import { Turns, timeOf } from './turns.ts'

/** Rows that are written in one go are dated within this time of each other. */
const ONE_WRITE = SECOND

export const isHeader = ({ sessionId, projectHash }: Row): boolean =>
  typeof sessionId === 'string' && typeof projectHash === 'string'

/** A reply that Gemini CLI made up, or copied from the history. The model's own have a string as their content. */
const isMadeUp = ({ type, content, tokens }: Row): boolean =>
  type === 'gemini' && Array.isArray(content) && !tokens

export class ChatDecoder implements Decoder {
  readonly #file: string
  readonly #turns = new Turns((at, event) => this.#send(at, event))
  readonly #replies: Replies
  #emit: Emit = () => {}
  #facts: SessionFacts = {}
  /** Every start of Gemini CLI makes a log, even one that resumes another. It names its session once it is used. */
  #isNamed = false
  #hasMessages = false
  /** The log was opened again, by a resume or by a compaction. The rows that follow tell which. */
  #isReopened = false
  /** Until this time, messages are copies of the history under new ids. */
  #copiesUntil = 0
  #lastUserId: unknown

  constructor(options: DecoderOptions) {
    this.#file = options.file
    this.#replies = new Replies(this.#turns, options)
  }

  get settlesAt(): number | undefined {
    return this.#turns.held && (this.#turns.held.at ?? 0) + ONE_WRITE
  }

  settle(emit: Emit): void {
    this.#emit = emit
    this.#turns.sendHeld()
  }

  skipAhead(): void {
    this.#turns.dropHeld()
    this.#turns.isOpen = true
    this.#replies.abandonCalls()
  }

  decode(row: Row, emit: Emit): boolean {
    this.#emit = emit
    if (isHeader(row)) this.#readHeader(row)
    else if (isRow(row.$set)) this.#readUpdate(row.$set)
    else if (isRow(row.$patch)) this.#readHistoryEdit(row.$patch.removeIds)
    else if ('$rewindTo' in row) this.#readHistoryEdit([this.#lastUserId])
    else return this.#readMessage(row)
    return true
  }

  #send(at: number | undefined, event: EventBody): void {
    if (!this.#isNamed) this.#emit(at, { kind: 'facts', facts: { ...this.#facts } })
    this.#isNamed = true
    if (event.kind === 'prompt') {
      if (this.#isReopened) this.#emit(at, { kind: 'resumed' })
      if (this.#facts.parentId && !this.#facts.title)
        this.#learn('title', event.text.trim().split('\n', 1)[0])
    }
    if (event.kind === 'turn-end' || event.kind === 'resumed') this.#replies.abandonCalls()
    this.#isReopened = false
    this.#emit(at, event)
  }

  #learn(name: 'title' | 'model', value: unknown): void {
    if (typeof value !== 'string' || value === this.#facts[name]) return
    this.#facts[name] = value
    if (this.#isNamed) this.#emit(undefined, { kind: 'facts', facts: { [name]: value } })
  }

  #readHeader({ sessionId, kind, summary }: Row): void {
    const id = asText(sessionId)
    const folder = basename(dirname(this.#file))
    // A sub-agent's log is in a folder named after its session. Early ones lie beside that session's log, under its id.
    const asSubagent =
      folder === 'chats' ? { id: parse(this.#file).name, parentId: id } : { id, parentId: folder }
    Object.assign(this.#facts, kind === 'subagent' ? asSubagent : { id })
    this.#learn('title', summary)
  }

  #readUpdate({ sessionId, summary, messages, lastUpdated }: Row): void {
    this.#learn('title', summary)
    if (messages) this.#readHistoryEdit([])
    // A new message is followed by the time of the update, and a copy of an old one is not.
    else if (lastUpdated && this.#holdsUserMessage) this.#turns.sendHeld()
    if (!sessionId || !this.#isNamed) return
    this.#turns.sendHeld()
    // No compaction happens while a call is open.
    if (this.#replies.hasOpenCall) this.#turns.send(undefined, { kind: 'resumed' })
    else {
      this.#turns.doubt()
      this.#isReopened = true
    }
  }

  /** An edit of what the model remembers undoes no event. But a request that fails is taken back in this way. */
  #readHistoryEdit(removedIds: unknown): void {
    this.#hasMessages = true
    this.#copiesUntil = 0
    if (this.#holdsUserMessage) this.#skipCopy(undefined)
    else if (Array.isArray(removedIds) && removedIds.includes(this.#lastUserId)) this.#turns.doubt()
  }

  get #holdsUserMessage(): boolean {
    return this.#turns.held !== undefined && this.#turns.held.event.kind !== 'turn-end'
  }

  #skipCopy(at: number | undefined): void {
    if (this.#holdsUserMessage) this.#turns.dropHeld()
    if (this.#isReopened) this.#turns.send(at, { kind: 'compaction', phase: 'end' })
  }

  #readMessage(row: Row): boolean {
    const { type } = row
    if (type !== 'user' && type !== 'gemini' && type !== 'info' && type !== 'warning' && type !== 'error')
      return false
    const at = timeOf(row)
    if (type === 'user' && opensHistory(row)) this.#noteHistoryStart(at)
    this.#hasMessages = true
    if (isMadeUp(row) ? this.#holdsUserMessage : type === 'user' && (at ?? Infinity) < this.#copiesUntil)
      this.#skipCopy(at)
    else if (type === 'user') this.#readUser(row, at)
    else if (type !== 'gemini') this.#readNotice(contentText(row.content), at)
    else if (!isMadeUp(row)) this.#readReply(row)
    return true
  }

  /** Newer releases log the context as a first message. Older ones log it only when they copy the whole history. */
  #noteHistoryStart(at: number | undefined): void {
    if (this.#replies.logsOpenCalls !== 'no') return
    if (this.#hasMessages) this.#copiesUntil = (at ?? 0) + ONE_WRITE
    else this.#replies.logsOpenCalls = 'likely'
  }

  #readUser(row: Row, at: number | undefined): void {
    this.#turns.sendHeld()
    this.#lastUserId = row.id
    const event = readUserMessage(row)
    if (event) this.#turns.hold(at, event)
  }

  #readReply(row: Row): void {
    if (!this.#replies.isCopy(row)) this.#turns.sendHeld()
    this.#learn('model', row.model)
    this.#replies.read(row)
  }

  #readNotice(text: string, at: number | undefined): void {
    this.#replies.cutShortBy ??= whyCutShort(text)
    const end = endInNotice(text, at)
    if (!end) return
    // What stops a turn just after a reply overrules that reply's own ending.
    const isLate = (at ?? 0) > (this.settlesAt ?? Infinity)
    if (this.#holdsUserMessage || isLate) this.#turns.sendHeld()
    this.#turns.dropHeld()
    this.#replies.cutShortBy = undefined
    // A prompt that is too long for the model is refused before it is logged.
    if (end.failure?.kind === 'context') this.#turns.open(at)
    if (this.#turns.isOpen) this.#turns.send(at, end)
  }
}
