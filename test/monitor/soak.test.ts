import { expect, test } from 'vitest'
import { runSoak } from '../../bench/soak.ts'

test('days of unattended use raise one hand-back a session, and hold on to no more as they pass', async () => {
  const { notified, problems, listedSessions, heapBytes } = await runSoak({
    days: 4,
    sessions: 240,
    ticksPerSession: 2,
  })
  expect([notified, problems]).toEqual([{ 'handed-back': 240 }, 0])
  expect(Math.max(...listedSessions)).toBeLessThanOrEqual(62)
  expect(heapBytes[3] - heapBytes[1]).toBeLessThan(1.5e6)
})
