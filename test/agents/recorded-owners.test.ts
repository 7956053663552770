import { expect, test } from 'vitest'
import { agentById } from '../../src/agents/registry.ts'
import { fixture } from '../history/logs.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { watchRoots } from '../support/monitor.ts'
import { rowsThatNeed } from '../support/recordings.ts'

const rows = ['opencode', 'pi', 'copilot-cli'].flatMap((id) =>
  rowsThatNeed(id, 'owner').map((row) => ({ id, ...row })),
)

test.for(rows)(
  '$name is $expected once the process that wrote it has gone',
  async ({ id, name, copiedAt, at, expected }) => {
    let owner = 'alive'
    const read = async (logs) => ({ sessions: new Map(logs.map((log) => [log.id, { owner }])) })
    const agent = { ...agentById(id), loadPresence: async () => () => ({ read }) }
    const watch = await watchRoots([{ agent, path: fixture(name), local: true }], {
      clock: fakeClock(copiedAt),
    })
    owner = 'gone'
    await watch.pass(at - copiedAt)
    expect(watch.verdicts()).not.toEqual([])
    for (const verdict of watch.verdicts()) expect(verdict).toMatch(new RegExp(`^(${expected})`))
  },
)
