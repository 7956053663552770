import type { Problem } from '../engine/view/snapshot.ts'
import { type Advice, en } from './en/problems.ts'
import { formatCount } from './format.ts'
import { fr } from './fr/problems.ts'
import type { Language, Translated } from './language.ts'
import { excerpt } from './visible.ts'
import { zh } from './zh/problems.ts'

const ADVICE: Translated<Advice> = { en, zh, fr }
const PART_LIMIT = 300

/** Every member is one line, safe for a terminal, menu or page. */
export interface ProblemText {
  what: string
  /** The host, path, setting and the system's own words, as far as they are known. May be empty. */
  where: string
  next: string
  /** All three together. */
  line: string
}

export function describeProblem(problem: Problem, language: Language): ProblemText {
  const { code, count = 1, host, agent, path, key, detail } = problem
  const [summary, next] = ADVICE[language][code]
  const what = count > 1 ? `${summary}\u00a0(×${formatCount(count, language)})` : summary
  const where = [host, path ?? agent, key, detail]
    .flatMap((part) => (part ? excerpt(part, PART_LIMIT) : []))
    .join(' · ')
  return { what, where, next, line: [what, where, next].filter(Boolean).join(' — ') }
}
