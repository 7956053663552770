import { expect, it } from 'vitest'
import { writeDemoSession } from '../../src/main/demo/script.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'

it('passes through every state in about a minute, with one notification for each alarm', async () => {
  const home = scratchFolder()
  const { clock, pass, monitor, notified, problems } = await watchRoots([rootOf('dsh', home, false)])
  const states = new Set([monitor.snapshot().state])
  monitor.on('snapshot', ({ state }) => states.add(state))
  const start = clock.now()

  await writeDemoSession(home, { now: clock.now, wait: pass })

  expect(notified()).toEqual([
    'waiting/approval',
    'stuck/loop',
    'erroring/failing',
    'dangerous/destructive',
    'waiting/handed-back',
  ])
  expect([...states]).toEqual(['idle', 'running', 'waiting', 'stuck', 'erroring', 'dangerous'])
  expect(problems()).toEqual([])
  expect(clock.now() - start).toBeLessThanOrEqual(60_000)
})
