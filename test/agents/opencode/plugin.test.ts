import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { opencode } from '../../../src/agents/opencode/index.ts'
import { beckonPaths } from '../../../src/store/paths.ts'
import { fixture } from '../../history/logs.ts'
import { jsonLines } from '../../support/cli.ts'
import { fakeClock } from '../../support/fake-clock.ts'
import { rootOf, watchRoots } from '../../support/monitor.ts'
import { atTime, loadPlugin } from '../../support/plugin.ts'
import { rowsThatNeed } from '../../support/recordings.ts'

const promptsFolder = () => join(beckonPaths().data, 'prompts/opencode')

/** Gives the plug-in the events that opencode 1 gave to a real one. */
async function playRecorded(name) {
  const { event: take } = await (await loadPlugin(opencode)).server()
  const events = jsonLines(readFileSync(fixture(`${name}/_observed/hook.jsonl`), 'utf8'))
  for (const event of events) await atTime(event.at, () => take({ event }))
  return { take, asked: events.findLast(({ type }) => type === 'permission.asked').properties }
}

const watchAt = (name, at) => watchRoots([rootOf('opencode', fixture(name))], { clock: fakeClock(at) })

test.for(rowsThatNeed('opencode', 'hook'))(
  '$name is $expected with the plug-in, until it is answered',
  async ({ name, at, expected }) => {
    const { take, asked } = await playRecorded(name)
    const watch = await watchAt(name, at)
    expect(watch.monitor.snapshot().sessions).toMatchObject([{ evidence: { basis: 'exact' } }])
    expect(watch.verdicts()).toEqual([expected])
    const properties = { sessionID: asked.sessionID, requestID: asked.id }
    await atTime(at, () => take({ event: { type: 'permission.replied', properties } }))
    await watch.pass(90_000)
    expect(watch.verdicts()).toEqual(['running/tool'])
  },
)

test('in opencode 2, it shows an approval at once and exactly', async () => {
  const at = 1798711806366
  const data = {
    id: 'per_1',
    sessionID: 'ses_d346cc7cbffeBA53WZP1Dg2IUG',
    source: { type: 'tool', id: 'call_9_0' },
  }
  const plugin = await loadPlugin(opencode)
  await atTime(
    at - 6400,
    () =>
      new Promise((done) => {
        async function* subscribe() {
          yield { type: 'permission.asked', data }
          done()
        }
        plugin.setup({ event: { subscribe } })
      }),
  )
  const watch = await watchAt('opencode2/pending-force-push', at - 4000)
  expect(watch.monitor.snapshot().sessions).toMatchObject([
    { state: 'dangerous', evidence: { basis: 'exact' } },
  ])
})

test('it stores only ids and times, for its owner alone, in the released form', async () => {
  const { asked } = await playRecorded('opencode/hooks-pending-beside-running')
  const file = join(promptsFolder(), `${asked.sessionID}.json`)
  expect(readdirSync(promptsFolder())).toHaveLength(1)
  const frozen = JSON.parse(readFileSync(fixture('prompts/pending.json'), 'utf8'))
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ ...frozen, pid: process.pid })
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o077).toBe(0)
})

test('it never throws at the agent, whatever it is given and wherever it cannot write', async () => {
  const { event: take } = await (await loadPlugin(opencode)).server()
  writeFileSync(join(beckonPaths().data, 'prompts'), 'in the way')
  for (const properties of [undefined, {}, { id: 'per_1', sessionID: 'ses_1', tool: { callID: 'c' } }]) {
    await expect(take({ event: { type: 'permission.asked', properties } })).resolves.toBeUndefined()
  }
})
