import type { AgentEvent } from '../engine/events/events.ts'
import { maskSecrets } from '../engine/view/secrets.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { LogReader } from '../sessions/log-reader.ts'
import type { FoundSession } from '../sessions/session-finder.ts'

export const MESSAGE_LENGTH = 8000
/** More than fit in any reply. */
const MOST_MESSAGES = 1000
/** Masking every message would take longer than the read, so only one this long is cut before it is known to stay. */
const HELD_LENGTH = 4 * MESSAGE_LENGTH

const ROLES = { prompt: 'user', text: 'assistant', result: 'tool' } as const

export interface Message {
  role: (typeof ROLES)[keyof typeof ROLES]
  at: number
  text: string
  /** For a tool's result. */
  tool?: string
  omittedCharacters?: number
}

/** What the user, the session's own agent or one of its tools said, as logged. */
export function messageOf(event: AgentEvent): Message | undefined {
  if (event.kind !== 'prompt' && event.kind !== 'text' && event.kind !== 'result') return undefined
  if (event.subagentId !== undefined || !/\S/.test(event.text)) return undefined
  return { role: ROLES[event.kind], at: event.at, text: event.text }
}

/** A slice that never ends inside a character. */
export const wholeSlice = (text: string, from: number, to?: number): string =>
  text.slice(from, to).replace(/^\p{Cs}|\p{Cs}$/gu, '')

const omission = (count: number) => `\n[… ${count} characters left out …]\n`

/** Masked first, because half a secret is no longer recognised as one. */
function presentable(message: Message): Message {
  const text = maskSecrets(message.text)
  if (text.length <= MESSAGE_LENGTH) return { ...message, text }
  const half = Math.floor((MESSAGE_LENGTH - omission(text.length).length) / 2)
  const head = wholeSlice(text, 0, half)
  const tail = wholeSlice(text, -half)
  const omittedCharacters = text.length - head.length - tail.length
  // Joined, not added: a sum of slices would keep the whole text in memory.
  return { ...message, text: [head, omission(omittedCharacters), tail].join(''), omittedCharacters }
}

export interface LatestMessages {
  /** Oldest first, masked, and each at most `MESSAGE_LENGTH` long. */
  messages: Message[]
  /** In the whole session. */
  total: number
  problems: Problem[]
}

export async function latestMessages(
  { agent, file }: FoundSession,
  options: { maxMessages: number; includeToolResults: boolean },
): Promise<LatestMessages> {
  const limit = Math.min(options.maxMessages, MOST_MESSAGES)
  const toolOfCall = new Map<string, string>()
  let held: Message[] = []
  let total = 0

  function onEvent(event: AgentEvent) {
    if (event.kind === 'result' && !options.includeToolResults) return
    if (event.kind === 'call') toolOfCall.set(event.call.id, event.call.tool)
    const message = messageOf(event)
    if (!message) return
    if (event.kind === 'result') message.tool = toolOfCall.get(event.callId)
    total++
    if (held.push(message.text.length > HELD_LENGTH ? presentable(message) : message) > limit) held.shift()
  }
  function onRestart() {
    held = []
    total = 0
  }

  const reader = new LogReader({ agent, file, shellTools: [], onEvent, onRestart })
  await reader.readToEnd()
  const messages = held.map((message) => (message.omittedCharacters ? message : presentable(message)))
  return { messages, total, problems: reader.problems() }
}
