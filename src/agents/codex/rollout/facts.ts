import type { SessionFacts } from '../../../engine/events/events.ts'
import type { Row } from '../../agent.ts'
import { asRow, asText, isRow } from '../../shared/fields.ts'

function parentOf(header: Row): string | undefined {
  const spawn = asRow(asRow(asRow(header.source).subagent).thread_spawn)
  return asText(header.parent_thread_id) ?? asText(spawn.parent_thread_id)
}

/**
 * Codex runs threads for itself, to vet an approval or tidy its memories, and nobody waits on those.
 * A sub-agent that names no parent cannot be shown either.
 */
export function isHiddenThread(header: Row): boolean {
  const { subagent, internal } = asRow(header.source)
  if (internal !== undefined) return true
  if (subagent === undefined) return false
  const worksForUser = subagent === 'review' || isRow(asRow(subagent).thread_spawn)
  return !worksForUser || parentOf(header) === undefined
}

/** A sub-agent's `session_id` is its parent's, so only `id` names a thread. */
export function factsOfHeader(header: Row): SessionFacts {
  const facts: SessionFacts = { id: asText(header.id), headless: header.source === 'exec' }
  const parentId = parentOf(header)
  if (parentId !== undefined) facts.parentId = parentId
  if (typeof header.cwd === 'string') facts.cwd = header.cwd
  if (typeof header.cli_version === 'string') facts.version = header.cli_version
  return facts
}

export function asksUser({ approval_policy: policy, approvals_reviewer: reviewer }: Row): boolean {
  const { sandbox_approval, rules } = asRow(asRow(policy).granular)
  if (policy === 'never' || (sandbox_approval === false && rules === false)) return false
  return (reviewer ?? 'user') === 'user'
}

export function factsOfSettings(settings: Row): SessionFacts {
  const facts: SessionFacts = { approvals: asksUser(settings) ? 'unlogged' : 'never' }
  if (typeof settings.cwd === 'string') facts.cwd = settings.cwd
  if (typeof settings.model === 'string') facts.model = settings.model
  return facts
}
