import { HOUR, MINUTE } from '../engine/time.ts'
import type { Note } from '../engine/view/notes.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import type { Clock } from '../monitor/types.ts'
import type { SidecarSettings } from '../store/settings-schema.ts'
import { dayOf, spendTokens, tokensSpent } from '../store/spending.ts'
import { messageOf } from '../util/errors.ts'
import { readAnswer } from './answer.ts'
import type { Client, Completion } from './client.ts'
import { estimateTokens } from './cost.ts'
import { chooseModel, type Endpoint, endpointOf, isSendableKey } from './endpoint.ts'
import { bodyOf, type Question } from './request.ts'
import { firstOptions, optionsAfterRefusal, type RequestOptions } from './request-options.ts'
import { Breaker, Trouble } from './trouble.ts'

const MODEL_LIST_KEPT_MS = HOUR

export interface NoteModelOptions {
  settings: SidecarSettings
  dataFolder: string
  clock: Clock
  /** The key that the user saved for this origin, and for no other. */
  storedKey?(origin: string): string | undefined | Promise<string | undefined>
  /** Undefined when it is over. */
  onTrouble(trouble: Trouble | undefined): void
  onSaved(problem: Problem | undefined): void
}

export interface Consultation {
  question: Question
  followedModel?: string
  /** Asked at the last moment before the question leaves. */
  isStillWanted(): boolean
}

/** The model at one endpoint, within the day's budget. Other settings need another instance. */
export class NoteModel {
  readonly endpoint: Endpoint
  readonly #breaker = new Breaker()
  readonly #closing = new AbortController()
  /** By model: the options as its refusals have shaped them. */
  readonly #requestOptions = new Map<string, RequestOptions>()
  #client?: Promise<Client>
  #served?: { models: string[]; at: number }
  #cancelTimer?: () => void

  constructor(private readonly options: NoteModelOptions) {
    this.endpoint = endpointOf(options.settings)
  }

  get isAvailable(): boolean {
    return !this.#closing.signal.aborted && this.#breaker.allows(this.options.clock.now())
  }

  /** Undefined where there is no note. Why not is told through `onTrouble`, if it is worth telling. */
  async consult(consultation: Consultation): Promise<Note | undefined> {
    try {
      const note = await this.#consult(consultation)
      if (!note || this.#closing.signal.aborted) return undefined
      this.#breaker.succeed()
      if (this.isAvailable && !this.#cancelTimer) this.options.onTrouble(undefined)
      return note
    } catch (error) {
      if (this.#closing.signal.aborted) return undefined
      if (!(error instanceof Trouble)) throw error
      if (this.#breaker.fail(error, this.options.clock.now())) this.options.onTrouble(error)
      return undefined
    }
  }

  close(): void {
    this.#closing.abort()
    this.#cancelTimer?.()
  }

  async #consult(consultation: Consultation): Promise<Note | undefined> {
    const { question, followedModel, isStillWanted } = consultation
    const { settings, clock } = this.options
    const mostTokens = estimateTokens(question) + settings.maxTokens
    this.#checkBudget(mostTokens)
    this.#client ??= this.#connect()
    const client = await this.#client
    const model = settings.model ?? (await this.#chooseModel(client, followedModel))
    if (!this.isAvailable || !isStillWanted()) return undefined

    this.#checkBudget(mostTokens)
    // Counted first, so that neither a crash nor a full disk can lead to spending that is not on record.
    const askedAt = clock.now()
    if (!this.#spend(mostTokens)) return undefined
    const settle = (used: number) =>
      this.#spend(dayOf(askedAt) === dayOf(clock.now()) ? used - mostTokens : used)
    const reply = await this.#complete(client, model, consultation).catch((error: unknown) => {
      if (!(error instanceof Trouble && error.more.mayBeBilled)) settle(0)
      throw error
    })
    settle(reply.tokens ?? mostTokens)
    const answer = readAnswer(reply.content, question)
    if (!answer)
      throw reply.isCutOff
        ? new Trouble('cutOff', `maxTokens ${settings.maxTokens}`)
        : new Trouble('badAnswer')
    return { at: askedAt, model, ...answer }
  }

  /** A request that is refused for one of its options costs nothing, and is sent again at once without that option. */
  async #complete(client: Client, model: string, consultation: Consultation): Promise<Completion> {
    const { settings } = this.options
    const options = this.#requestOptions.get(model) ?? firstOptions(settings)
    try {
      return await client.complete(bodyOf(consultation.question, model, settings, options))
    } catch (error) {
      const next =
        error instanceof Trouble && optionsAfterRefusal(options, error.more.refusal ?? '', settings)
      if (!next || !consultation.isStillWanted()) throw error
      this.#requestOptions.set(model, next)
      return this.#complete(client, model, consultation)
    }
  }

  async #findKey(): Promise<string | undefined> {
    const { origin, keyVariable } = this.endpoint
    try {
      return ((await this.options.storedKey?.(origin)) || (keyVariable && process.env[keyVariable]))?.trim()
    } catch (error) {
      throw new Trouble('noKey', messageOf(error))
    }
  }

  async #connect(): Promise<Client> {
    const { settings, clock } = this.options
    const { baseUrl, keyVariable } = this.endpoint
    const key = await this.#findKey()
    if (key ? !isSendableKey(key) : keyVariable) throw new Trouble('noKey', keyVariable)
    const { Client } = await import('./client.ts')
    return new Client({ baseUrl, key, clock, timeoutMs: settings.timeoutMs, signal: this.#closing.signal })
  }

  async #chooseModel(client: Client, followed: string | undefined): Promise<string> {
    const { defaultModel } = this.endpoint
    if (defaultModel && (followed ?? defaultModel) === defaultModel) return defaultModel
    const now = this.options.clock.now()
    if (!this.#served || now - this.#served.at > MODEL_LIST_KEPT_MS) {
      this.#served = { models: await client.models(), at: now }
    }
    const model = chooseModel(this.endpoint, followed, this.#served.models)
    if (model) return model
    this.#served = undefined
    throw new Trouble('noModel')
  }

  #spend(tokens: number): boolean {
    const problem = spendTokens(this.options.dataFolder, this.options.clock.now(), tokens)
    this.options.onSaved(problem)
    return !problem
  }

  #checkBudget(tokens: number): void {
    const { dataFolder, clock, settings } = this.options
    if (tokensSpent(dataFolder, clock.now()) + tokens <= settings.dailyTokens) return
    this.#awaitEndOf(dayOf(clock.now()))
    throw new Trouble('budget', `dailyTokens ${settings.dailyTokens}`)
  }

  /** Timers stand still while the machine sleeps, so one long timer would end the day late. */
  #awaitEndOf(day: string): void {
    const { clock, onTrouble } = this.options
    this.#cancelTimer?.()
    this.#cancelTimer = undefined
    if (dayOf(clock.now()) === day) this.#cancelTimer = clock.after(MINUTE, () => this.#awaitEndOf(day))
    else if (this.isAvailable) onTrouble(undefined)
  }
}
