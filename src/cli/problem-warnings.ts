import type { AlertService } from '../alerts/types.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import type { Language } from '../text/language.ts'
import { problemLine, warn } from './terminal.ts'

/** A problem that only counts higher is not a new one. */
const identity = (problem: Problem) => JSON.stringify({ ...problem, count: undefined })

/** Writes each problem to standard error as it appears. */
export function warnOfProblems(alertService: AlertService, language: Language): void {
  let known = new Set<string>()
  alertService.on('snapshot', ({ problems }) => {
    for (const problem of problems) if (!known.has(identity(problem))) warn(problemLine(problem, language))
    known = new Set(problems.map(identity))
  })
}
