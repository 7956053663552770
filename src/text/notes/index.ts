import { isDoubtful, type Note } from '../../engine/view/notes.ts'
import { en } from '../en/sidecar.ts'
import { formatCount } from '../format.ts'
import { fr } from '../fr/sidecar.ts'
import { type Language, LOCALES, type Translated } from '../language.ts'
import { visible } from '../visible.ts'
import { zh } from '../zh/sidecar.ts'
import type { SidecarWords } from './words.ts'

export const SIDECAR_WORDS: Translated<SidecarWords> = { en, zh, fr }

/** Every part is one line, safe for a terminal or a page. */
export function describeNote(note: Note, language: Language): { title: string; details: string[] } {
  const words = SIDECAR_WORDS[language].note
  const { now, because, fork, predict } = note
  const details = [
    fork && words.chose(visible(fork.chosen), visible(fork.alternative)),
    because && words.because(visible(because)),
    predict && words.next(visible(`${predict.tool} ${predict.target}`), visible(predict.intent)),
    isDoubtful(note) && words.unsure,
  ]
  return { title: visible(now), details: details.flatMap((detail) => detail || []) }
}

interface Terms {
  host: string
  dailyTokens: number
  /** What the daily budget comes to, where the prices are known. */
  dollars?: { flash: number; pro: number }
}

export function termsText({ host, dailyTokens, dollars }: Terms, language: Language): string {
  const words = SIDECAR_WORDS[language].offer
  // Written without Intl, which the popover's first paint would wait for.
  const tokens = String(dailyTokens).replace(/\B(?=(\d{3})+$)/g, language === 'fr' ? '\u202f' : ',')
  const price = (amount: number) =>
    language === 'fr' ? `${amount.toFixed(2).replace('.', ',')}\u00a0$` : `$${amount.toFixed(2)}`
  const cost = dollars
    ? words.costAtDeepSeek(tokens, price(dollars.flash), price(dollars.pro))
    : words.costElsewhere(tokens)
  return [words.sends(visible(host)), cost].join(language === 'zh' ? '' : ' ')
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
