/**
 * The first use of Intl in a process takes some 20 ms, which the popover's first paint and the first
 * notification would wait for. So durations, today's times and small counts are written without it.
 */
import { DAY, HOUR, MINUTE, SECOND } from '../engine/time.ts'
import { type Language, LOCALES, type Translated } from './language.ts'

const UNITS: Translated<Record<'second' | 'minute' | 'hour' | 'days', string>> = {
  en: { second: ' sec', minute: ' min', hour: ' hr', days: ' days' },
  zh: { second: '秒', minute: '分钟', hour: '小时', days: '天' },
  fr: { second: '\u00a0s', minute: '\u00a0min', hour: '\u00a0h', days: '\u00a0j' },
}

/** Rounded down, as a clock would: "12 sec", "14 min", "2 hr 5 min", "3 days". */
export function formatDuration(ms: number, language: Language): string {
  const { second, minute, hour, days } = UNITS[language]
  if (ms < MINUTE) return Math.floor(Math.max(0, ms) / SECOND) + second
  if (ms < HOUR) return Math.floor(ms / MINUTE) + minute
  if (ms >= 2 * DAY) return Math.floor(ms / DAY) + days
  const hours = Math.floor(ms / HOUR) + hour
  if (ms >= 10 * HOUR || ms % HOUR < MINUTE) return hours
  return [hours, Math.floor((ms % HOUR) / MINUTE) + minute].join(language === 'zh' ? '' : ' ')
}

/** The local time of day, with the date too when `now` is given and is on another day. */
export function formatClock(
  at: number,
  language: Language,
  { now = at, seconds = false }: { now?: number; seconds?: boolean } = {},
): string {
  const date = new Date(at)
  const time = [date.getHours(), date.getMinutes(), ...(seconds ? [date.getSeconds()] : [])]
    .map((part) => String(part).padStart(2, '0'))
    .join(':')
  if (date.toDateString() === new Date(now).toDateString()) return time
  return `${date.toLocaleDateString(LOCALES[language], { month: 'short', day: 'numeric' })} ${time}`
}

export const formatCount = (count: number, language: Language): string =>
  Number.isInteger(count) && count < 1000 ? String(count) : count.toLocaleString(LOCALES[language])

/** For large counts, such as tokens: "1.2M". */
export const formatCompact = (count: number, language: Language): string =>
  count.toLocaleString(LOCALES[language], { notation: 'compact', maximumFractionDigits: 1 })

export const formatPercent = (share: number, language: Language): string =>
  share.toLocaleString(LOCALES[language], { style: 'percent' })

/** A count with its noun: "1 file", "1,200 files". In French, zero is singular too. */
export function plural(count: number, language: Language, one: string, other: string): string {
  const singular = language === 'fr' ? count < 2 : count === 1
  return `${formatCount(count, language)} ${singular ? one : other}`
}
