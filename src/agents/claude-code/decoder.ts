import { RecentMap } from '../../util/recent-map.ts'
import type { Decoder, DecoderOptions, Emit, Row } from '../agent.ts'
import { asRow, asText } from '../shared/fields.ts'
import { Conversation } from './conversation.ts'
import { CopiedHistory } from './copied-history.ts'
import { LogFacts } from './facts.ts'
import { timeOf } from './row-types.ts'
import { ownWords } from './user-text.ts'

/** Sub-agents that Claude Code runs for its own ends, which nobody waits on. */
const HOUSEKEEPING_AGENT = /^a(?:compact|prompt_suggestion|side_question)-/

/** Sorts the rows of one log: which are repeats or copies, and whose conversation each belongs to. */
export class TranscriptDecoder implements Decoder {
  readonly #facts: LogFacts
  readonly #history: CopiedHistory
  /** The time of each recent row, by its uuid. */
  readonly #seen = new RecentMap<string, unknown>(1024)
  /** Sub-agents that write into this log, by their id or else by the uuids of their rows. */
  readonly #guests = new RecentMap<string, Conversation>(256)
  #own: Conversation
  #isHousekeeping = false
  #hasUnknownMessages = false

  constructor(private readonly options: DecoderOptions) {
    this.#facts = new LogFacts(options.file)
    this.#history = new CopiedHistory(this.#facts.idInName)
    this.#own = new Conversation(options.shellTools)
  }

  decode(row: Row, emit: Emit): boolean {
    if (this.#isRepeat(row)) return true
    const facts = this.#facts.read(row)
    if (facts) emit(timeOf(row), { kind: 'facts', facts })

    const { id, parentId } = this.#facts.known
    if (this.#facts.isGuest(row)) return this.#guestOf(row, emit)?.decode(row, emit) ?? true
    if (parentId === undefined) return this.#decodeSession(row, emit)

    this.#isHousekeeping ||= isWarmUp(row) || (facts?.id !== undefined && HOUSEKEEPING_AGENT.test(id ?? ''))
    return this.#decodeOwn(row, this.#isHousekeeping ? onlyUsage(emit) : emit)
  }

  skipAhead(): void {
    this.#history.end()
    this.#guests.clear()
    this.#own = new Conversation(this.options.shellTools)
  }

  #decodeSession(row: Row, emit: Emit): boolean {
    const isKnown = this.#history.filter(row, (own) => this.#decodeOwn(own, emit))
    // The first prompt of a copy can pass for the session's own.
    if (this.#history.isCopying) this.#own.leaveTurn()
    return isKnown
  }

  #decodeOwn(row: Row, emit: Emit): boolean {
    // Requests alone would keep a log whose messages have changed shape looking understood.
    if (this.#hasUnknownMessages && row.type === 'api-request') return true
    const isKnown = this.#own.decode(row, emit)
    if (row.type === 'assistant' || (!isKnown && 'parentUuid' in row)) this.#hasUnknownMessages = !isKnown
    return isKnown
  }

  #isRepeat({ uuid, timestamp }: Row): boolean {
    if (typeof uuid !== 'string' || timestamp === undefined) return false
    if (this.#seen.get(uuid) === timestamp) return true
    this.#seen.set(uuid, timestamp)
    return false
  }

  /** Undefined for one that no open call started, such as a warm-up. */
  #guestOf(row: Row, emit: Emit): Conversation | undefined {
    const agentId = asText(row.agentId)
    let guest = this.#guests.get(agentId ?? asText(row.parentUuid) ?? '')
    if (!guest && !row.parentUuid && !isWarmUp(row)) {
      const subagentId = this.#own.adopt(row, emit)
      if (subagentId) guest = new Conversation(this.options.shellTools, subagentId)
    }
    const key = agentId ?? asText(row.uuid)
    if (guest && key) this.#guests.set(key, guest)
    return guest
  }
}

const onlyUsage =
  (emit: Emit): Emit =>
  (at, event) => {
    if (event.kind === 'usage') emit(at, event)
  }

/** A sub-agent started only to fill the prompt cache. Late 2.0 releases log its reply without its prompt. */
function isWarmUp(row: Row): boolean {
  if (row.parentUuid) return false
  if (row.type === 'assistant') return asText(row.version)?.startsWith('2.0.') ?? false
  return row.type === 'user' && ownWords(asRow(row.message).content) === 'Warmup'
}
