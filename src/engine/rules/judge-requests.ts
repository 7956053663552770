import type { Thread } from '../state/thread.ts'
import { type Deadlines, SECOND } from '../time.ts'
import type { Evidence } from '../view/snapshot.ts'
import type { Request } from './requests.ts'
import { callEvidence, type JudgeInput, type Verdict, verdict } from './verdict.ts'

/** A user at the keyboard answers within this, and needs no telling. */
export const GRACE = 5 * SECOND

function evidenceOf({ basis, candidates, event, subagent }: Request): Evidence {
  const [call] = candidates.length === 1 ? candidates : []
  return { basis, call: call && callEvidence(call), subagent, first: event, last: event }
}

function judgeDestructive(request: Request, main: Thread, input: JudgeInput): Verdict | undefined {
  if (request.reason !== 'approval') return undefined
  const parts = request.candidates.map((call) => call && input.checkCall(call, main.facts.cwd).part)
  const [call] = request.candidates
  if (!call || parts.includes(undefined)) return undefined
  const { askedAt, knownAt, mark, formerMark } = request
  const evidence = { ...evidenceOf(request), call: callEvidence(call), destructive: parts[0] }
  return verdict('destructive', askedAt, { enteredAt: knownAt, evidence, mark, formerMark })
}

/** `dangerous`, `waiting`, or `running` while the request is young. */
export function judgeRequests(
  requests: readonly Request[],
  main: Thread,
  input: JudgeInput,
  deadlines: Deadlines,
): Verdict | undefined {
  let oldest: Request | undefined
  for (const request of requests) {
    const destructive = judgeDestructive(request, main, input)
    if (destructive) return destructive
    if (!oldest || request.askedAt < oldest.askedAt) oldest = request
  }
  if (!oldest) return undefined
  const { reason, askedAt, mark, formerMark } = oldest
  const checks =
    reason === 'approval'
      ? oldest.candidates.map((call) => call && input.checkCall(call, main.facts.cwd))
      : []
  const evidence = { ...evidenceOf(oldest), unchecked: checks.find((check) => check?.unchecked)?.unchecked }
  const enteredAt = Math.max(oldest.knownAt, askedAt + GRACE)
  if (deadlines.reached(enteredAt)) return verdict(reason, askedAt, { enteredAt, evidence, mark, formerMark })
  const since = main.promptedAt ?? askedAt
  return evidence.call
    ? verdict('tool', since, { evidence: { call: evidence.call } })
    : verdict('working', since)
}
