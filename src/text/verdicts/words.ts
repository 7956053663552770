import type { FailureKind } from '../../engine/events/events.ts'
import type { ShownState } from '../../engine/notify/dot.ts'
import type { Cause, Reason, Unchecked } from '../../engine/view/snapshot.ts'

/** A verdict's evidence, formatted and safe to show. What the evidence lacks is empty. */
export interface Particulars {
  /** The session's name, or one of its sub-agents. */
  who: string
  probably: boolean
  /** The call's command, path or question. */
  call: string
  job: string
  editor: string
  count: number
  cycle: number
  restartedBy?: 'continuation' | 'compaction'
  failure: FailureKind
  turn: string
  limit: string
  /** The time of day at which the agent goes on by itself. */
  goesOn: string
  /** The time of day at which the limit that stopped it resets. */
  resets: string
  noReply: boolean
}

export interface Phrasing {
  headline: string
  /** Introduces the quoted evidence, and also stands without it. */
  lead: string
  /** The same with the evidence worked in, where that reads better than a quotation after a colon. */
  sentence?: string
}

/** What a next step answers: a failed request by its kind, anything else by its cause. */
export type Remedy = FailureKind | Exclude<Cause, 'capacity'> | 'retrying'

export interface VerdictWords {
  dismissed: string
  states: Record<ShownState, string>
  reasons: Record<Reason, (particulars: Particulars) => Phrasing>
  /** In place of `turn-failed`, once the limit that stopped the turn has reset. */
  limitReset(particulars: Particulars): Phrasing
  nearLimit(agent: string, percent: number, resets: string): string
  /** Goes after the lead of an approval whose command could not be checked. */
  unchecked: Record<Unchecked, string>
  subagentOf(project: string): string
  inSubagent(label: string, sentence: string): string
  quoting(lead: string, quote: string): string
  nextSteps: Record<Remedy, string>
}
