import type { EventRef } from '../events/events.ts'
import { quote } from './quotes.ts'
import type { Finding, FindingEvidence, FindingRule, Level, Thresholds } from './types.ts'

export function levelOf(value: number, thresholds: Thresholds): Level | undefined {
  if (value >= thresholds.critical) return 'critical'
  return value >= thresholds.warning ? 'warning' : undefined
}

export const newestFirst = (a: Finding, b: Finding): number => b.last.at - a.last.at

/** How far a finding has got. */
export type Progress = Pick<Finding, 'level' | 'count' | 'last'>

/** The newest findings of a session, and how many there were in all. */
export class FindingList {
  total = 0
  readonly #kept = new Set<Finding>()
  readonly #cap: number

  constructor(cap: number) {
    this.#cap = cap
  }

  add(finding: Finding): Finding {
    this.total++
    this.keep(finding)
    return finding
  }

  /** Call this when a finding has grown: it may have been dropped for its age. */
  keep(finding: Finding): void {
    this.#kept.delete(finding)
    this.#kept.add(finding)
    if (this.#kept.size <= this.#cap) return
    // By time and not by arrival, since a sub-agent's log is read after its parent's.
    this.#kept.delete(
      [...this.#kept].reduce((oldest, next) => (next.last.at < oldest.last.at ? next : oldest)),
    )
  }

  retract(finding: Finding): void {
    this.total--
    this.#kept.delete(finding)
  }

  list(): Finding[] {
    return [...this.#kept].reverse().sort(newestFirst)
  }
}

/** What a rule uses to raise findings about one agent: the session's own, or a sub-agent. */
export class Reporter {
  readonly #list: FindingList
  readonly #subagent: { id: string; label: string } | undefined

  constructor(list: FindingList, subagent?: { id: string; label: string }) {
    this.#list = list
    this.#subagent = subagent
  }

  /** `topic` tells apart the findings of one rule that can begin at the same event. */
  raise(
    rule: FindingRule,
    first: EventRef,
    progress: Progress,
    evidence: FindingEvidence,
    topic = 0,
  ): Finding {
    const subagent = this.#subagent
    return this.#list.add({
      id: [rule, subagent?.id ?? '', first.offset, first.index, topic].join(':'),
      rule,
      first,
      ...progress,
      evidence: subagent ? { ...evidence, subagent: quote(subagent.label) } : evidence,
    })
  }

  /** A finding is a record of what happened, so its level never falls. */
  grow(finding: Finding, { level, count, last }: Progress): Finding {
    if (level === 'critical') finding.level = level
    finding.count = count
    finding.last = last
    this.#list.keep(finding)
    return finding
  }

  retract(finding: Finding): void {
    this.#list.retract(finding)
  }
}
