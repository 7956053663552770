import { appendFileSync, writeFileSync } from 'node:fs'
import { fakeClock } from '../../support/fake-clock.ts'
import { rootOf, watchRoots } from '../../support/monitor.ts'
import { toLines } from '../../support/zstd.ts'

export const timeOf = ({ timestamp }) => Date.parse(timestamp)

/**
 * Writes the log of a recorded home anew, each row at its time, while the real monitor watches.
 * `pauses` holds the verdict just before each row that follows 10 s or more of quiet.
 */
export async function playLog(agent, { home, log }, rows) {
  writeFileSync(log, toLines(rows.slice(0, 1)))
  const watch = await watchRoots([rootOf(agent, home, false)], { clock: fakeClock(timeOf(rows[0])) })
  const pauses = []
  for (const row of rows.slice(1)) {
    const quietMs = timeOf(row) - watch.clock.now()
    await watch.pass(quietMs)
    if (quietMs >= 10_000) pauses.push(...watch.verdicts())
    appendFileSync(log, toLines([row]))
  }
  await watch.pass(10_000)
  return { ...watch, log, pauses, goesOnAt: () => watch.monitor.snapshot().sessions[0].evidence.goesOnAt }
}
