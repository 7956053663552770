import type { Reason } from '../view/snapshot.ts'
import { quote } from './quotes.ts'
import type { ReportState } from './report-state.ts'
import type { AwaySummary, RaisedAlarm } from './types.ts'

const MAX_PATHS = 12

function countAlarms(alarms: readonly RaisedAlarm[], since: number): AwaySummary['alarms'] {
  const counts = new Map<Reason, number>()
  for (const { at, reason } of alarms) {
    if (at >= since && reason !== 'handed-back') counts.set(reason, (counts.get(reason) ?? 0) + 1)
  }
  return Array.from(counts, ([reason, count]) => ({ reason, count }))
}

/** Undefined when nothing happened that is worth telling. */
export function awaySummary(
  reportState: ReportState,
  since: number,
  raised: readonly RaisedAlarm[],
): AwaySummary | undefined {
  const outcomes = reportState.turns
    .list()
    .filter(({ last }) => last.at >= since)
    .map(({ outcome }) => outcome)
  const turnsFinished = outcomes.filter((outcome) => outcome === 'completed' || outcome === 'plan').length
  const turnsFailed = outcomes.filter((outcome) => outcome === 'failed').length
  const changed = reportState.changedFiles.since(since)
  const alarms = countAlarms(raised, since)
  const toVerify = reportState.toVerify.since(since)
  if (turnsFinished + turnsFailed + changed.length + alarms.length + toVerify.length === 0) return undefined
  const paths = changed.slice(0, MAX_PATHS).map((path) => quote(reportState.workspace.shorten(path)))
  return {
    since,
    turnsFinished,
    turnsFailed,
    filesChanged: { count: changed.length, paths },
    alarms,
    toVerify,
  }
}
