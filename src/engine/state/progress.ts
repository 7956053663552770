import type { FinishedCall } from './thread.ts'

/** A single call between two runs of a loop, such as an `ls`, is no progress. */
const GOOD_CALLS = 3

/** When a thread last got somewhere. A trouble that comes back before then has moved on is the same trouble. */
export interface Progress {
  /** A prompt, a call with a new result, or a turn that completed with a reply. */
  workedAt: number
  /** A prompt, an edit, or several good calls in a row. */
  succeededAt: number
  goodCalls: number
}

export const createProgress = (at = 0): Progress => ({ workedAt: at, succeededAt: at, goodCalls: 0 })

/** `isNew`: the turn has not had this call with this result before. */
export function noteProgress(progress: Progress, { call, result }: FinishedCall, isNew: boolean): void {
  if (isNew) progress.workedAt = result.at
  progress.goodCalls = isNew && result.outcome === 'ok' ? progress.goodCalls + 1 : 0
  if (progress.goodCalls >= (call.role === 'write' ? 1 : GOOD_CALLS)) progress.succeededAt = result.at
}
