import { type AgentEvent, type EventOf, refOf, type ToolCall } from '../events/events.ts'
import { plainText } from '../state/sameness.ts'
import { withoutJson } from '../view/prose.ts'
import { quote, quoteError, quoteProse } from './quotes.ts'
import type { EventLine } from './types.ts'

const MAX_LENGTH = 300
const PROSE: ReadonlySet<EventLine['kind']> = new Set(['prompt', 'reasoning', 'text', 'retry', 'turn-end'])

type Content = Pick<EventLine, 'kind'> & Partial<Pick<EventLine, 'text' | 'tool' | 'outcome'>>

const output = ({ text, outcome }: EventOf<'result'>): string =>
  outcome === 'failed' ? quoteError(withoutJson(text)) : plainText(quote(withoutJson(text), 4 * MAX_LENGTH))

function contentOf(event: AgentEvent, calls: ReadonlyMap<string, ToolCall>): Content | undefined {
  const { kind } = event
  switch (kind) {
    case 'prompt':
    case 'reasoning':
    case 'text':
      return event.text.trim() ? { kind, text: event.text } : undefined
    case 'call':
      return { kind, text: event.call.subject, tool: event.call.tool }
    case 'result':
      return { kind, text: output(event), tool: calls.get(event.callId)?.tool, outcome: event.outcome }
    case 'approval-asked': {
      const call = calls.get(event.callId ?? '')
      return { kind, text: call?.subject, tool: call?.tool ?? event.tool }
    }
    case 'approval-decided':
      return { kind, outcome: event.allowed ? 'ok' : 'denied' }
    case 'retry':
      return { kind, text: event.failure?.message }
    case 'turn-end':
      return { kind, text: event.failure?.message, outcome: event.outcome }
    case 'job-start':
    case 'subagent-start':
      return { kind, text: event.label }
    case 'job-end':
    case 'subagent-end':
      return { kind }
    case 'compaction':
      return event.phase === 'end' ? { kind } : undefined
    default:
      return undefined
  }
}

/** False for bookkeeping, which means nothing to a person. */
export const hasLine = (event: AgentEvent): boolean =>
  event.kind === 'result' || contentOf(event, new Map()) !== undefined

export function eventLines(events: readonly AgentEvent[], focus: AgentEvent): EventLine[] {
  const calls = new Map(
    events.flatMap((event) => (event.kind === 'call' ? [[event.call.id, event.call]] : [])),
  )
  return events.flatMap((event) => {
    const content = contentOf(event, calls)
    if (!content) return []
    const { text = '', tool, ...rest } = content
    const shown = PROSE.has(content.kind) ? quoteProse(text, MAX_LENGTH) : quote(text, MAX_LENGTH)
    const line = { ...rest, ref: refOf(event), text: shown, focus: event === focus }
    return tool ? { ...line, tool: quote(tool) } : line
  })
}
