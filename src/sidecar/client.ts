/** The only module that loads the `openai` library, and the only one of the sidecar that reaches the network. */
import OpenAI, { APIConnectionError, APIError } from 'openai'
import * as z from 'zod'
import { HOUR, SECOND } from '../engine/time.ts'
import { maskedExcerpt } from '../engine/view/evidence.ts'
import type { Clock } from '../monitor/types.ts'
import { codeOf, messageOf } from '../util/errors.ts'
import type { RequestBody } from './request.ts'
import { Trouble } from './trouble.ts'

const MAX_RESPONSE_BYTES = 8 * 1024 * 1024
const LONGEST_RETRY_AFTER_MS = 24 * HOUR
const DETAIL_LENGTH = 160

const completionSchema = z.object({
  choices: z
    .array(
      z.object({
        message: z.object({ content: z.string().nullish() }),
        finish_reason: z.unknown().optional(),
      }),
    )
    .catch([]),
  usage: z.object({ total_tokens: z.number().int().positive() }).optional().catch(undefined),
})
const modelsSchema = z.array(z.object({ id: z.string() })).catch([])

export interface Completion {
  content: string
  /** It ended at the limit on tokens. */
  isCutOff: boolean
  tokens?: number
}

export interface ClientOptions {
  baseUrl: string
  key?: string
  timeoutMs: number
  clock: Clock
  /** Ends every request. */
  signal: AbortSignal
}

function capped(response: Response): Response {
  let bytes = 0
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      bytes += chunk.length
      if (bytes > MAX_RESPONSE_BYTES) throw new Error('the response is over 8 MB')
      stream.enqueue(chunk)
    },
  })
  return new Response(response.body?.pipeThrough(counter), response)
}

/** The library's own headers are left out: it takes some from OPENAI_* variables, and others describe this machine. */
const fetchWith =
  (key: string | undefined): typeof fetch =>
  async (url, init) => {
    const headers = {
      accept: 'application/json',
      ...(init?.body && { 'content-type': 'application/json' }),
      ...(key && { authorization: `Bearer ${key}` }),
    }
    // Following a redirect would hand the request to a server that the user never named.
    return capped(await fetch(url, { ...init, headers, redirect: 'manual' }))
  }

/** The header holds seconds or a date. */
function retryAfterMs(headers: Headers | undefined, now: number): number | undefined {
  const value = headers?.get('retry-after') ?? ''
  const ms = /^[\d.]+$/.test(value) ? Number(value) * SECOND : Date.parse(value) - now
  return ms > 0 ? Math.min(ms, LONGEST_RETRY_AFTER_MS) : undefined
}

const rootCause = (error: unknown): unknown =>
  error instanceof Error && error.cause ? rootCause(error.cause) : error

export class Client {
  readonly #openai: OpenAI

  constructor(private readonly options: ClientOptions) {
    this.#openai = new OpenAI({
      baseURL: options.baseUrl,
      // It must be given one, or it looks for OPENAI_API_KEY.
      apiKey: 'unused',
      fetch: fetchWith(options.key),
      maxRetries: 0,
      logLevel: 'off',
    })
  }

  /** Empty for an endpoint that keeps no such list. */
  async models(): Promise<string[]> {
    try {
      const { data } = await this.#send((signal) => this.#openai.models.list({ signal }))
      return modelsSchema.parse(data).map(({ id }) => id)
    } catch (error) {
      if (error instanceof Trouble && error.kind === 'refused') return []
      throw error
    }
  }

  async complete(body: RequestBody): Promise<Completion> {
    const reply = await this.#send((signal) => this.#openai.chat.completions.create(body, { signal }))
    const { data } = completionSchema.safeParse(reply)
    const choice = data?.choices[0]
    return {
      content: choice?.message.content ?? '',
      isCutOff: choice?.finish_reason === 'length',
      tokens: data?.usage?.total_tokens,
    }
  }

  /** The library's own timeout ends when the headers arrive, so a body that hangs would outlast it. */
  async #send<Reply>(request: (signal: AbortSignal) => PromiseLike<Reply>): Promise<Reply> {
    const { clock, timeoutMs, signal } = this.options
    signal.throwIfAborted()
    const controller = new AbortController()
    const abort = () => controller.abort()
    const cancelTimer = clock.after(timeoutMs, abort)
    signal.addEventListener('abort', abort)
    try {
      return await request(controller.signal)
    } catch (error) {
      if (!controller.signal.aborted) throw this.#troubleOf(error)
      throw new Trouble('unreachable', `timeoutMs ${timeoutMs}`, { mayBeBilled: true })
    } finally {
      cancelTimer()
      signal.removeEventListener('abort', abort)
    }
  }

  #troubleOf(error: unknown): Trouble {
    const { key, clock } = this.options
    const cause = rootCause(error)
    const said = messageOf(cause) || String(codeOf(cause))
    // Some servers quote the key that they refuse.
    const detail = maskedExcerpt(key ? said.replaceAll(key, '•••') : said, DETAIL_LENGTH)
    if (!(error instanceof APIError) || error.status === undefined) {
      return new Trouble('unreachable', detail, { mayBeBilled: !(error instanceof APIConnectionError) })
    }
    const { status, headers } = error
    if (status < 400) return new Trouble('redirected', `HTTP ${status}`)
    if (status === 401 || status === 403) return new Trouble('keyRefused', detail)
    if (status === 400 || status === 422)
      return new Trouble('refused', detail, { refusal: `${error.param} ${said}` })
    if (status < 500 && status !== 408 && status !== 429) return new Trouble('refused', detail)
    return new Trouble('busy', detail, { retryAfterMs: retryAfterMs(headers, clock.now()) })
  }
}
