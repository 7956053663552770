import { join } from 'node:path'
import { expect, test } from 'vitest'
import { openPresence } from '../../src/agents/custom-agent/presence.ts'
import { readHookReport } from '../../src/store/hook-reports.ts'
import { defaultSettings } from '../../src/store/settings-schema.ts'
import { fixture } from '../history/logs.ts'
import { rootOf } from '../support/monitor.ts'

const STORED = fixture('data-folders/reports')

test('a stored report that an approval was answered opens whole', () => {
  expect(readHookReport(STORED, 'answered')).toEqual({
    kind: 'busy',
    reportsAnswer: true,
    since: 1798710977363,
    pid: 49,
  })
})

test.runIf(process.platform === 'linux')(
  'the stored owner of an emitted session is read, and found gone',
  async () => {
    const root = rootOf('custom-agent', join(STORED, 'emitted'))
    const presence = openPresence({ root, settings: defaultSettings(), sources: 'all', wake() {} })
    const log = { id: 'job', file: join(root.path, 'job.jsonl'), lastEventAt: 1798710977363 }
    expect((await presence.read([log], Date.now())).sessions.get('job')).toMatchObject({ owner: 'gone' })
  },
)
