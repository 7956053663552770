import type { KnownLog, PresenceSource } from '../agent.ts'

/**
 * Some agents log nothing when a session is resumed, but note elsewhere when they opened it. If that was after
 * its last row, the session is idle, whatever the log left open. `readOpenings` is called once for each read.
 */
export const withReopenings = (
  source: PresenceSource,
  readOpenings: () => (log: KnownLog) => number | undefined,
): PresenceSource => ({
  ...source,
  async read(logs, now) {
    const report = await source.read(logs, now)
    const openedAt = readOpenings()
    for (const log of logs.filter(({ parentId }) => parentId === undefined)) {
      const since = openedAt(log)
      if (!since) continue
      const known = report.sessions.get(log.id) ?? { owner: 'unknown' }
      const activity = since > log.lastEventAt ? ({ kind: 'idle', since } as const) : known.activity
      report.sessions.set(log.id, { ...known, startedAt: since, activity })
    }
    return report
  },
})
