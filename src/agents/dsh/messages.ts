import type { EventBody } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asRows, asText, contentText } from '../shared/fields.ts'

const JOB_FINISHED = /^background job ([\w-]+) /gm

/** Most user messages are text that a plugin injected. */
export function readUserMessage(data: Row): EventBody[] {
  const source = asRow(data.source)
  if (source.kind === 'user') return [{ kind: 'prompt', text: contentText(data.content) }]
  const producer = asText(source.kind === 'plugin' ? source.plugin : source.kind) ?? ''
  if (producer === 'goal') return [{ kind: 'continuation' }]
  if (producer === 'subagent-settled')
    return [{ kind: 'subagent-end', id: asText(source.senderSessionId) ?? '' }]
  if (!producer.endsWith('tool-jobs')) return []
  return Array.from(contentText(data.content).matchAll(JOB_FINISHED), ([, id = '']) => ({
    kind: 'job-end',
    id,
  }))
}

export function readAssistantMessage(data: Row): EventBody[] {
  const events: EventBody[] = []
  for (const block of asRows(asRow(data.message).content)) {
    const text = asText(block.text)
    if (text && (block.type === 'text' || block.type === 'reasoning')) events.push({ kind: block.type, text })
  }
  // A reply with no figures is still a reply to count.
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = asRow(data.usage)
  const tokens = {
    input: asNumber(inputTokens) ?? 0,
    output: asNumber(outputTokens) ?? 0,
    cacheRead: asNumber(cacheReadTokens) ?? 0,
    cacheWrite: asNumber(cacheWriteTokens) ?? 0,
  }
  return [...events, { kind: 'usage', tokens }]
}
