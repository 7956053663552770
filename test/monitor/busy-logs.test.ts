/** Many logs that all grow are read on a timer in place of their watches. */

import { setImmediate } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { dshLog } from '../support/dsh-log.ts'
import { done, prompt } from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'

const STEP = 250

test('the timer runs while they grow, and ends soon after they stop', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => vi.useRealTimers())
  const home = scratchFolder()
  const clock = fakeClock()
  const logs = Array.from({ length: 7 }, (_, i) => dshLog(home, { id: `busy-${i}`, now: clock.now }))
  const { pass } = await watchRoots([rootOf('dsh', home)], { clock })
  async function step() {
    vi.advanceTimersByTime(STEP)
    await setImmediate()
    await pass(STEP)
  }

  for (let i = 0; i < 4; i++) {
    for (const log of logs) log.write(prompt(), done())
    await step()
  }
  expect(vi.getTimerCount()).toBe(1)

  for (let i = 0; i < 8; i++) await step()
  expect(vi.getTimerCount()).toBe(0)
})
