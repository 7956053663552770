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
  const branch = asText(asRow(header.git).branch)
  if (branch) facts.branch = branch
  if (typeof header.cli_version === 'string') facts.version = header.cli_version
  return facts
}

/** A granular policy switches each kind of request on or off by name. */
function asksUserFor(
  { approval_policy: policy, approvals_reviewer: reviewer }: Row,
  ...kinds: string[]
): boolean {
  const granular = asRow(asRow(policy).granular)
  if (policy === 'never' || kinds.every((kind) => granular[kind] === false)) return false
  return (reviewer ?? 'user') === 'user'
}

export const asksForPermissions = (settings: Row): boolean => asksUserFor(settings, 'request_permissions')

export function factsOfSettings(settings: Row): SessionFacts {
  const asksUser = asksUserFor(settings, 'sandbox_approval', 'rules')
  const facts: SessionFacts = { approvals: asksUser ? 'unlogged' : 'never' }
  if (typeof settings.cwd === 'string') facts.cwd = settings.cwd
  if (typeof settings.model === 'string') facts.model = settings.model
  return facts
}
