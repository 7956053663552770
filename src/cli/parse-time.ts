import { cliWords } from '../text/cli.ts'
import type { Language } from '../text/language.ts'
import { visible } from '../text/visible.ts'
import { Refusal } from './refusal.ts'

/** `Date` would also take "May 3" or "1", and guess at the rest. */
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]|$)/

export function parseTime(option: string, text: string | undefined, language: Language): number | undefined {
  if (text === undefined) return undefined
  const time = new Date(/^\d+$/.test(text) ? Number(text) : ISO_DATE.test(text) ? text : Number.NaN).getTime()
  if (Number.isNaN(time)) throw new Refusal(cliWords(language).badTime(option, visible(text)))
  return time
}
