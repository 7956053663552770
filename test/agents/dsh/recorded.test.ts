import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readStatus } from '../../../src/monitor/status.ts'
import { defaultSettings } from '../../../src/store/settings-schema.ts'
import { recordedHome } from '../../support/dsh-log.ts'
import { rootOf, verdictOf } from '../../support/monitor.ts'

const moments = readFileSync(recordedHome('dsh-expected.tsv'), 'utf8')
  .trim()
  .split(/\r?\n/)
  .map((line) => line.split('\t'))
  .filter(([, , , needs]) => needs === 'files')
  .map(([home, copiedAt, after, , expected]) => [home, Number(after), expected, Number(copiedAt)])

test.each(moments)('%s after %i s is %s', async (home, after, expected, copiedAt) => {
  const roots = [rootOf('dsh', recordedHome(home))]
  const { sessions, problems } = await readStatus({
    settings: defaultSettings(),
    roots,
    at: copiedAt + after * 1000,
  })
  expect(problems).toEqual([])
  expect(sessions.length).toBeGreaterThan(0)
  for (const session of sessions) expect(verdictOf(session)).toMatch(new RegExp(`^(${expected})`))
})
