import { randomBytes } from 'node:crypto'

export interface Call {
  name: string
  /** Text is the source of a script, for a tool that takes no JSON. */
  input: object | string
  namespace?: string
}

/** What the model answers to one request. */
export interface Reply {
  text?: string
  calls?: Call[]
  /** An HTTP error in place of an answer. */
  error?: { status: number; message: string }
  /** How long the model thinks first. */
  delayMs?: number
  /** How long the stream stays open after the last call. */
  lingerMs?: number
}

/** One provider's API, as far as the agents use it. */
export interface Api {
  path: RegExp
  /** The reply as a stream: the events up to its last call, and those that close it. */
  events(reply: Reply, model: string): { content: Event[]; closing: Event[] }
  /** The reply as one body, where an agent asks for that. */
  body?(reply: Reply, model: string): object
}

export type Event = { type?: string; [member: string]: unknown } | '[DONE]'

export const newId = (prefix: string): string => prefix + randomBytes(11).toString('hex')

export const call = (name: string, input: Call['input'] = {}, namespace?: string): Reply => ({
  calls: [{ name, input, namespace }],
})

/** One reply with the calls of several. */
export const together = (...replies: Reply[]): Reply => ({
  calls: replies.flatMap(({ calls = [] }) => calls),
})

export const times = <Step>(count: number, step: Step): Step[] => Array(count).fill(step)

/** The options of a question, as most agents' tools take them. */
export const choices = (labels: string[]) => labels.map((label) => ({ label, description: `Use ${label}` }))
