import { type Language, LOCALES } from './language.ts'

const SECOND = 1000
const MINUTE = 60 * SECOND
const HOUR = 60 * MINUTE
const DAY = 24 * HOUR

// Making a formatter costs far more than using one, and durations tick every second.
const numberFormats = new Map<string, Intl.NumberFormat>()

function formatNumber(value: number, language: Language, options: Intl.NumberFormatOptions): string {
  const key = language + JSON.stringify(options)
  const format = numberFormats.get(key) ?? new Intl.NumberFormat(LOCALES[language], options)
  numberFormats.set(key, format)
  return format.format(value)
}

/** Rounded down, as a clock would: "12 sec", "14 min", "2 hr 5 min", "3 days". */
export function formatDuration(ms: number, language: Language): string {
  const amount = (value: number, unit: string) =>
    formatNumber(Math.floor(value), language, { style: 'unit', unit })
  if (ms < MINUTE) return amount(Math.max(0, ms) / SECOND, 'second')
  if (ms < HOUR) return amount(ms / MINUTE, 'minute')
  if (ms >= 2 * DAY) return amount(ms / DAY, 'day')
  const hours = amount(ms / HOUR, 'hour')
  if (ms >= 10 * HOUR || ms % HOUR < MINUTE) return hours
  return [hours, amount((ms % HOUR) / MINUTE, 'minute')].join(language === 'zh' ? '' : ' ')
}

/** The local time of day, with the date too when `now` is given and is on another day. */
export function formatClock(
  at: number,
  language: Language,
  { now = at, seconds = false }: { now?: number; seconds?: boolean } = {},
): string {
  const date = new Date(at)
  const sameDay = date.toDateString() === new Date(now).toDateString()
  return date.toLocaleString(LOCALES[language], {
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    ...(seconds && { second: '2-digit' }),
    ...(!sameDay && { month: 'short', day: 'numeric' }),
  })
}

export const formatCount = (count: number, language: Language): string => formatNumber(count, language, {})

/** For large counts, such as tokens: "1.2M". */
export const formatCompact = (count: number, language: Language): string =>
  formatNumber(count, language, { notation: 'compact', maximumFractionDigits: 1 })

export const formatPercent = (share: number, language: Language): string =>
  formatNumber(share, language, { style: 'percent' })

/** A count with its noun: "1 file", "1,200 files". */
export function plural(count: number, language: Language, one: string, other: string): string {
  const noun = new Intl.PluralRules(LOCALES[language]).select(count) === 'one' ? one : other
  return `${formatCount(count, language)} ${noun}`
}
