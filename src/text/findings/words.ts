import type { TurnOutcome } from '../../engine/events/events.ts'
import type { EventLineKind, FindingRule, Level, SpinePoint } from '../../engine/findings/types.ts'
import type { AlarmState } from '../../engine/view/snapshot.ts'

/** A finding's numbers, ready to print. */
export interface Figures {
  count: string
  /** " (3 times)" or the like, and empty for once. */
  again: string
  outOf: string
  share: string
  /** The calls in one round of a cycle. */
  period: number
  tool: string
}

export type CountName =
  | 'turns'
  | 'steps'
  | 'modelCalls'
  | 'toolCalls'
  | 'failures'
  | 'retries'
  | 'subagents'
  | 'compactions'
  | 'tokens'

export interface Vocabulary {
  headings: Record<'away' | 'spine' | 'findings' | 'report' | 'turns' | 'tools', string>
  levels: Record<Level, string>
  findings: Record<FindingRule, (figures: Figures) => string>
  again(count: string): string
  inSubagent(title: string, label: string): string
  noFindings: string
  /** After a list that holds only the newest. */
  earlier(count: string): string
  counts: Record<CountName, string>
  tokenKinds: Record<'input' | 'output' | 'cacheRead' | 'cacheWrite', string>
  /** Joins the parts of a one-line summary. */
  comma: string
  /** Goes between two sentences. */
  space: string
  turn: {
    name(number: number): string
    outcomes: Record<TurnOutcome | 'open', (duration: string) => string>
    summary(name: string, parts: string): string
    calls(count: number): string
    failed(count: number): string
    files(count: number): string
  }
  spine: {
    prompt: string
    approvals: Record<Extract<SpinePoint, { kind: 'approval' }>['answer'], string>
    notVisible: string
    declined: string
    question(answered: boolean): string
    plan(answered: boolean): string
    failures(count: string): string
    subagent(finished: boolean): string
    compaction: string
  }
  away: {
    finished(count: number): string
    failed(count: number): string
    /** `names` lists the latest few, and `more` is how many it leaves out. */
    changed(names: string[], more: number): string
    did(clauses: string[]): string
    alarms: Record<AlarmState, (count: number) => string>
    raised(alarms: string[]): string
    toVerify(count: number): string
  }
  lines: Record<Exclude<EventLineKind, 'result' | 'approval-decided' | 'turn-end'>, string> & {
    results: Record<'ok' | 'failed' | 'denied', string>
    turnEnds: Record<TurnOutcome, string>
  }
  refusals: {
    noSessions: string
    noMatch(name: string): string
    ambiguous(name: string, count: number, ids: string): string
    notALog(path: string): string
    unreadable(path: string, cause: string): string
  }
}
