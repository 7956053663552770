import { RecentMap } from '../../util/recent-map.ts'
import { type EventOf, refOf } from '../events/events.ts'
import type { Thread } from '../state/thread.ts'
import { AgentAnalysis } from './agent-analysis.ts'
import { quote } from './quotes.ts'
import type { ReportState } from './report-state.ts'
import type { PointOf } from './spine.ts'

const MAX_FOLLOWED = 2000

/** A session's sub-agents, as their parents announce them and as their own events show them. */
export class Subagents {
  readonly #points = new RecentMap<string, PointOf<'subagent'>>(MAX_FOLLOWED)
  readonly #analyses = new RecentMap<string, AgentAnalysis>(MAX_FOLLOWED)
  #announced = 0
  #seen = 0
  readonly #reportState: ReportState

  constructor(reportState: ReportState) {
    this.#reportState = reportState
  }

  /** Some have no log, and older logs announce none. */
  get count(): number {
    return Math.max(this.#announced, this.#seen)
  }

  get threads(): Thread[] {
    return Array.from(this.#analyses.values(), ({ thread }) => thread)
  }

  started(event: EventOf<'subagent-start'>): void {
    const known = this.#points.get(event.id)
    if (known) {
      known.finished = false
      return
    }
    this.#announced++
    const point = { kind: 'subagent' as const, label: quote(event.label), finished: false, ref: refOf(event) }
    this.#points.set(event.id, this.#reportState.spine.add<PointOf<'subagent'>>(point))
  }

  ended(id: string): void {
    const point = this.#points.get(id)
    if (point) point.finished = true
  }

  /** `cwd` is where it works, until its own log tells. */
  analysisOf(id: string, cwd: string | undefined): AgentAnalysis {
    const known = this.#analyses.get(id)
    if (known) return known
    const analysis = new AgentAnalysis(
      this.#reportState,
      { id, label: this.#points.get(id)?.label ?? '' },
      cwd,
    )
    this.#analyses.set(id, analysis)
    this.#seen++
    return analysis
  }
}
