import type { CheckResult } from '../destructive/index.ts'
import type { ToolCall } from '../events/events.ts'
import type { Activity, Owner, ProcessEvidence } from '../events/presence.ts'
import type { Thread } from '../state/thread.ts'
import type { Sleep } from '../time.ts'
import { type Cause, type Evidence, type Reason, STATE_OF_REASON, type State } from '../view/snapshot.ts'

export interface Verdict {
  state: State
  reason: Reason
  /** When what it describes began, such as the start of a silence. */
  since: number
  /** When its rule came to hold, such as the moment that silence passed its limit. */
  enteredAt: number
  /** As logged: `presentEvidence` makes it fit to show. */
  evidence: Evidence
  cause?: Cause
  /** Names the evidence of an alarm, alike however often and by whom the log is read. */
  mark?: string
  /** The mark that the same request has while its call is not known. */
  formerMark?: string
  /** Alike for amber verdicts with no prompt or progress between them, which notify once. */
  trouble?: string
}

type Details = Partial<Pick<Verdict, 'enteredAt' | 'evidence' | 'cause' | 'mark' | 'formerMark'>>

export const verdict = (reason: Reason, since: number, details: Details = {}): Verdict => ({
  state: STATE_OF_REASON[reason],
  reason,
  since,
  enteredAt: details.enteredAt ?? since,
  evidence: details.evidence ?? {},
  cause: details.cause,
  mark: details.mark,
  formerMark: details.formerMark,
})

/** What is known of the process that runs a session, from every time that it was observed. */
export interface OwnerRecord {
  owner: Owner
  wasSeenAlive: boolean
  goneAt?: number
  deliberateExit?: boolean
}

/** All that a verdict depends on besides the logs. */
export interface JudgeInput {
  now: number
  sleeps: readonly Sleep[]
  record: OwnerRecord
  /** When the present owner took the session up, where that is known. */
  ownerSince?: number
  /** An alarm that began while Beckon watched is still unseen. */
  hasUnseenAlarm: boolean
  activityOf(thread: Thread): Activity | undefined
  /** Absent where processes cannot be seen, as in a replay. */
  processesOf?(thread: Thread): ProcessEvidence | undefined
  /** Its log cannot be read or is not understood, so its quiet means nothing. */
  isIllegible(thread: Thread): boolean
  checkCall(call: ToolCall, workspace: string | undefined): CheckResult
}

export const callEvidence = ({ tool, subject }: ToolCall): Evidence['call'] => ({ tool, subject })
