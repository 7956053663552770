export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** A time that the machine slept. */
export interface Sleep {
  from: number
  to: number
}

export function awakeBetween(sleeps: readonly Sleep[], from: number, to: number): number {
  let awake = to - from
  for (const sleep of sleeps) awake -= Math.max(0, Math.min(to, sleep.to) - Math.max(from, sleep.from))
  return Math.max(0, awake)
}

/** When `duration` of waking time will have passed since `from`. `sleeps` are in order. */
export function afterAwake(sleeps: readonly Sleep[], from: number, duration: number): number {
  let at = from + duration
  for (const sleep of sleeps)
    if (sleep.from < at && sleep.to > from) at += sleep.to - Math.max(from, sleep.from)
  return at
}

/** Answers "has this time come?" and remembers the first one that has not, when a verdict may next change. */
export class Deadlines {
  next = Infinity

  constructor(
    readonly now: number,
    readonly sleeps: readonly Sleep[],
  ) {}

  reached(at: number): boolean {
    if (at > this.now) this.next = Math.min(this.next, at)
    return at <= this.now
  }

  afterAwake(from: number, duration: number): number {
    return afterAwake(this.sleeps, from, duration)
  }
}
