import { DAY, HOUR, MINUTE, SECOND } from '../../engine/time.ts'

const LEAD = '(?:resets?|try again|retry)'
/** "usage limit reached|1767225600" */
const EPOCH = /\|(\d{10})\b/
/** "resets in 4h", "try again in 2 days 3 hours" */
const DELAY = new RegExp(`${LEAD} (?:in|after) ((?:[\\d.]{1,9} ?[dhms][a-z]{0,6},? ?){1,4})`, 'i')
/** "resets 9pm (Europe/Madrid)", "try again at Jan 3rd, 2027 10:24 AM" */
const CLOCK = new RegExp(
  `${LEAD} (?:at )?(?:[a-z]{3} (?<day>\\d\\d?)(?:st|nd|rd|th)?,? (?:\\d{4} )?(?:at )?)?` +
    '(?<hour>\\d\\d?)(?::(?<minute>\\d\\d))? ?(?<half>[ap])m(?: \\((?<zone>[\\w/+-]+)\\))?',
  'i',
)
const UNITS: Record<string, number> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 }

function delayIn(words: string): number {
  const parts = [...words.toLowerCase().matchAll(/([\d.]+) ?(ms|[dhms])/g)]
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNITS[unit] ?? 0), 0)
}

/** How far a zone's clocks are ahead of UTC at that time. The default zone is this machine's. */
function offsetAt(at: number, timeZone: string | undefined): number {
  const shown = new Date(at).toLocaleString('en-US', { timeZone, hourCycle: 'h23' })
  return Math.round((Date.parse(`${shown} UTC`) - at) / MINUTE) * MINUTE
}

function nextClockTime(
  { day, hour, minute, half, zone }: Record<string, string | undefined>,
  at: number,
): number {
  const now = at + offsetAt(at, zone)
  const hours = (Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0)
  let time = now - (now % DAY) + hours * HOUR + Number(minute ?? 0) * MINUTE
  // The message leaves out the seconds, so its time can be just past.
  if (time <= now - MINUTE) time += DAY
  for (let days = 0; day && days < 62 && new Date(time).getUTCDate() !== Number(day); days++) time += DAY
  return time - offsetAt(time - offsetAt(at, zone), zone)
}

/** When a limit resets, by the words of an error that was logged at `at`. */
export function resetTimeIn(message: string, at: number): number | undefined {
  const epoch = EPOCH.exec(message)?.[1]
  if (epoch) return Number(epoch) * SECOND
  const delay = delayIn(DELAY.exec(message)?.[1] ?? '')
  if (delay > 0) return at + Math.round(delay)
  const clock = CLOCK.exec(message)?.groups
  try {
    return clock && nextClockTime(clock, at)
  } catch {
    // The zone is unknown.
    return undefined
  }
}
