import { appendFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { text as readText } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { DEMO, MODEL_PORT } from '../places.ts'
import { APIS } from './apis.ts'
import type { Event, Reply } from './reply.ts'

/** A reply, or how to make one from the request's JSON. */
export type Step = Reply | ((request: string) => Reply)

interface Message {
  role?: string
  type?: string
  content?: string | { text?: string; encrypted_content?: string }[]
  parts?: { text?: string; encrypted_content?: string }[]
}

/** What is read of a request, in any of the APIs. */
interface Request {
  model?: string
  stream?: boolean
  messages?: Message[]
  contents?: Message[]
  input?: Message[]
  tools?: unknown[]
  text?: { format?: unknown }
  output_config?: { format?: unknown }
}

const MAIN = 'main'
/** Requests for titles, summaries and the like, which must not use up the conversation's replies. */
export const SIDE = 'side'
const THINKING_MS = 500
const TITLE = 'Tidy the shop API'

/** The task to give a sub-agent, so that its requests are answered from the script of that name. */
export const taskFor = (name: string): string => `SUBTASK: ${name}`

const wantsJson = (request: Request): boolean =>
  Boolean(request.text?.format ?? request.output_config?.format)

function conversationOf(request: Request): string {
  const offersTools = request.input || JSON.stringify(request.tools ?? []).includes('"name"')
  if (wantsJson(request) || !offersTools) return SIDE
  const said = (request.messages ?? request.contents ?? request.input ?? [])
    .filter(({ role, type }) => role === 'user' || type === 'agent_message')
    .flatMap(({ content, parts }) =>
      typeof content === 'string' ? { text: content } : (content ?? parts ?? []),
    )
    .map((part) => part.text ?? ('encrypted_content' in part ? part.encrypted_content : ''))
  return new RegExp(taskFor('(\\w+)')).exec(said.join('\n'))?.[1] ?? MAIN
}

function serverSentEvent(event: Event): string {
  if (typeof event === 'string') return `data: ${event}\n\n`
  return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

/** Answers each request with the next step of its conversation's script. Past a script's end, it thinks for ever. */
export class ScriptedModel {
  readonly #scripts = new Map<string, Step[]>()
  readonly #requests: { conversation: string; json: string }[] = []

  constructor() {
    createServer((request, response) => this.#answer(request, response)).listen(MODEL_PORT, '127.0.0.1')
  }

  /** The conversation is the main agent's, `SIDE`, or the name in a sub-agent's task. */
  script(steps: Step[], conversation = MAIN): void {
    this.#scripts.set(conversation, [...steps])
  }

  /** The JSON of each request so far. Each holds the whole conversation up to then. */
  requests(conversation = MAIN): string[] {
    return this.#requests.filter((request) => request.conversation === conversation).map(({ json }) => json)
  }

  #nextReply(request: Request, json: string): Reply | undefined {
    const conversation = conversationOf(request)
    this.#requests.push({ conversation, json })
    appendFileSync(`${DEMO}/requests.jsonl`, `${JSON.stringify({ at: Date.now(), conversation, request })}\n`)
    const step = this.#scripts.get(conversation)?.shift()
    if (step || conversation !== SIDE) return typeof step === 'function' ? step(json) : step
    return { text: wantsJson(request) ? JSON.stringify({ title: TITLE }) : TITLE }
  }

  async #answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = incoming.url?.split('?') ?? []
    const api = APIS.find((each) => each.path.test(path))
    if (!api || incoming.method !== 'POST') return sendJson(response, 404, {})
    const json = await readText(incoming)
    const request: Request = JSON.parse(json)
    const reply = this.#nextReply(request, json)
    if (!reply) return
    await sleep(reply.delayMs ?? THINKING_MS)
    if (reply.error) {
      const { status, message } = reply.error
      return sendJson(response, status, { error: { type: 'invalid_request_error', code: status, message } })
    }
    const model = request.model ?? ''
    if (api.body && !request.stream && !path.includes(':stream'))
      return sendJson(response, 200, api.body(reply, model))
    const { content, closing } = api.events(reply, model)
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .write(content.map(serverSentEvent).join(''))
    if (reply.lingerMs) await sleep(reply.lingerMs)
    response.end(closing.map(serverSentEvent).join(''))
  }
}
