import { setImmediate as nextTurn } from 'node:timers/promises'
import { STATE_OF_REASON } from '../../src/engine/snapshot.ts'

export const SECOND = 1000
export const MINUTE = 60 * SECOND

/** A session in a project of the same name, whose alarm began while Beckon watched. */
export function alarm(name, reason, more = {}) {
  return {
    key: name,
    agent: 'dsh',
    agentName: 'DSH',
    id: name,
    cwd: `/work/${name}`,
    title: 'Fix the login',
    state: STATE_OF_REASON[reason],
    reason,
    since: 0,
    evidence: {},
    episode: name,
    fresh: true,
    seen: false,
    dismissed: false,
    owner: 'alive',
    files: [],
    ...more,
  }
}

/** A clock that moves only in `pass`, which lets promises settle after each timer. */
export function fakeClock(start = 0) {
  let now = start
  const timers = new Set<{ at: number; run(): void }>()
  return {
    timers,
    now: () => now,
    after(ms, run) {
      const timer = { at: now + ms, run }
      timers.add(timer)
      return () => timers.delete(timer)
    },
    async pass(ms) {
      const end = now + ms
      for (;;) {
        await nextTurn()
        const [next] = [...timers].filter(({ at }) => at <= end).sort((a, b) => a.at - b.at)
        if (!next) break
        timers.delete(next)
        now = Math.max(now, next.at)
        next.run()
      }
      now = end
    },
  }
}
