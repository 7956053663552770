/** A clock that moves only when it is told to. */
export function fakeClock(start = Date.now()) {
  let now = start
  const timers = new Set()
  return {
    now: () => now,
    after(ms, run) {
      const timer = { at: now + ms, run }
      timers.add(timer)
      return () => void timers.delete(timer)
    },
    /** Runs the timers that fall due on the way, each at its own time. */
    advance(ms) {
      const end = now + ms
      for (;;) {
        const [due] = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at)
        if (!due) break
        timers.delete(due)
        now = Math.max(now, due.at)
        due.run()
      }
      now = end
    },
    /** Moves with no timer running, as in sleep or when the clock is set. */
    jump(ms) {
      now += ms
      for (const timer of timers) timer.at += ms
    },
  }
}
