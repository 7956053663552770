import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { titleBesideLog } from '../../../src/agents/codex/titles.ts'
import { scratchFolder } from '../../support/scratch.ts'

test('each thread hears of its own title, as the index is added to', async () => {
  const home = scratchFolder()
  const file = join(home, 'session_index.jsonl')
  const line = (id, thread_name) => `${JSON.stringify({ id, thread_name })}\r\n`
  const [first, second] = [titleBesideLog(home), titleBesideLog(home)]
  expect([await first.read('a'), await second.read('b'), first.hasChanged()]).toEqual([
    undefined,
    undefined,
    false,
  ])
  writeFileSync(file, `${line('a', 'First')}not json\n${line('b', 'Other')}`)
  expect(await first.read('a')).toEqual({ title: 'First' })
  expect([second.hasChanged(), await second.read('b')]).toEqual([true, { title: 'Other' }])
  appendFileSync(file, line('a', '第二'))
  expect([await first.read('a'), second.hasChanged()]).toEqual([{ title: '第二' }, false])
})
