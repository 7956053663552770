import type { Problem, Snapshot } from '../engine/view/snapshot.ts'
import type { Language } from '../text/language.ts'
import { problemLine, warn } from './terminal.ts'

/** A problem that only counts higher is not a new one. */
const identity = (problem: Problem) => JSON.stringify({ ...problem, count: undefined })

/** Gives a listener for snapshots that writes each problem to standard error as it appears. */
export function problemWarner(language: Language): (snapshot: Snapshot) => void {
  let known = new Set<string>()
  return ({ problems }) => {
    for (const problem of problems) if (!known.has(identity(problem))) warn(problemLine(problem, language))
    known = new Set(problems.map(identity))
  }
}
