import { isDoubtful, type Note } from '../../engine/notes.ts'
import { formatCount } from '../format.ts'
import { type Language, LOCALES, type Translated } from '../language.ts'
import { visible } from '../visible.ts'
import { en } from './en.ts'
import { fr } from './fr.ts'
import type { SidecarWords } from './words.ts'
import { zh } from './zh.ts'

export const SIDECAR_WORDS: Translated<SidecarWords> = { en, zh, fr }

/** Every part is one line, safe for a terminal or a page. */
export function describeNote(note: Note, language: Language): { title: string; details: string[] } {
  const words = SIDECAR_WORDS[language].note
  const { now, because, fork, predict } = note
  const details = [
    because && words.because(visible(because)),
    fork && words.chose(visible(fork.chosen), visible(fork.alternative)),
    predict && words.next(visible(`${predict.tool} ${predict.target}`), visible(predict.intent)),
    isDoubtful(note) && words.unsure,
  ]
  return { title: visible(now), details: details.flatMap((detail) => detail || []) }
}

interface Estimate {
  sessions: number
  workingHours: number
  per8Hours: { requests: number; inputTokens: number; maxOutputTokens: number }
}

export function estimateLines({ sessions, workingHours, per8Hours }: Estimate, language: Language): string[] {
  const words = SIDECAR_WORDS[language].estimate
  const count = (value: number) => formatCount(value, language)
  const hours = workingHours.toLocaleString(LOCALES[language], { maximumSignificantDigits: 3 })
  return [
    words.basis(count(sessions), hours),
    `  ${words.requests(count(per8Hours.requests))}`,
    `  ${words.input(count(per8Hours.inputTokens))}`,
    `  ${words.output(count(per8Hours.maxOutputTokens))}`,
  ]
}
