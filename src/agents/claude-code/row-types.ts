import type { Row } from '../agent.ts'
import { asRow } from '../shared/fields.ts'

/** Rows that tell nothing of what the agent is doing. Some hold copies of messages. */
const BOOKKEEPING: ReadonlySet<unknown> = new Set([
  'agent-color',
  'agent-name',
  'agent-setting',
  'api-request-blob',
  'api-request-resumed',
  'api-request-route',
  'api-request-shape',
  'artifact-autoreact-ledger',
  'artifact-comment-monitor',
  'atis-latch',
  'attribution-snapshot',
  'bridge-session',
  'content-replacement',
  'continued-in',
  'cost-state',
  'data-flow-incomplete',
  'data-flow-records',
  'derived-from',
  'dev-mods',
  'ended-by-model',
  'file-history-delta',
  'file-history-snapshot',
  'fork-context-ref',
  'frame-link',
  'history-suppression',
  'isolation-latch',
  'last-prompt',
  'memory-mode',
  'mode',
  'observer-ref',
  'pr-link',
  'relocated',
  'repl-mode',
  'resume-head-vouch',
  'session-owner',
  'summary',
  'tag',
  'tools-used',
  'worktree-state',
])

/** Rows that `LogFacts` reads, and that hold no event. */
const FACTS: ReadonlySet<unknown> = new Set(['ai-title', 'custom-title', 'permission-mode'])

export const holdsNoEvent = (row: Row): boolean => BOOKKEEPING.has(row.type) || FACTS.has(row.type)

export function isTranscriptRow(row: Row): boolean {
  // Another agent writes rows like these, but with `parts` in a message and a payload in a system row.
  if ('parts' in asRow(row.message) || 'systemPayload' in row) return false
  // Any link in the chain of messages will do, so that a log of unknown types can be named as such.
  if (typeof row.sessionId === 'string' && 'parentUuid' in row) return true
  const isKnown =
    holdsNoEvent(row) || ['user', 'assistant', 'queue-operation'].some((type) => type === row.type)
  return isKnown && [row.sessionId, row.leafUuid, row.messageId].some((id) => typeof id === 'string')
}

export function timeOf(row: Row): number | undefined {
  return (typeof row.timestamp === 'string' && Date.parse(row.timestamp)) || undefined
}
