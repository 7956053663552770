import { NoLogError, planReplay, type ReplayPlan } from '../replay/plan.ts'
import { cliWords } from '../text/cli.ts'
import type { Language } from '../text/language.ts'
import { visible } from '../text/visible.ts'
import { Progress } from './progress.ts'
import { Refusal } from './refusal.ts'
import { problemLine, warn } from './terminal.ts'

function explain({ path, detail }: NoLogError, language: Language): string {
  const words = cliWords(language)
  return detail === undefined ? words.noLog(visible(path)) : words.cannotRead(visible(path), visible(detail))
}

function leftOut({ strays, unreadable }: ReplayPlan, language: Language): string[] {
  const orphans = strays.filter(({ parentId }) => parentId !== undefined)
  return [
    ...unreadable.map((error) => explain(error, language)),
    ...strays.flatMap(({ problems }) => problems.map((problem) => problemLine(problem, language))),
    ...orphans.slice(0, 1).map(({ file }) => cliWords(language).noParent(visible(file), orphans.length - 1)),
  ]
}

/** The sessions in the paths that a user gave. Says what is left out, and refuses if that is everything. */
export async function findSessions(
  paths: readonly string[],
  language: Language,
): Promise<ReplayPlan['sessions']> {
  const progress = new Progress()
  let found = 0
  const countFile = () => {
    found++
    progress.show(() => cliWords(language).finding(found))
  }
  const plan = await planReplay(paths, countFile)
    .catch((error: unknown) => {
      throw error instanceof NoLogError ? new Refusal(explain(error, language)) : error
    })
    .finally(() => progress.clear())
  const warnings = leftOut(plan, language)
  const refusal = plan.sessions.length === 0 ? warnings.pop() : undefined
  for (const warning of warnings) warn(warning)
  if (refusal) throw new Refusal(refusal)
  return plan.sessions
}
