import { writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { loadHookSettings } from '../../src/store/hook-settings.ts'
import { loadSettings, settingsFile } from '../../src/store/settings.ts'
import { scratchFolder } from '../support/scratch.ts'

test('the hook gets what the schema gives, also just after an edit', async () => {
  const paths = { config: scratchFolder(), data: scratchFolder() }
  const texts = [
    undefined,
    '{"language": "fr"}',
    '{"hooks": {"turnSummary": true, "liveAlerts": false}}',
    '{"hooks": {"liveAlerts": "no"}}',
    '{"hooks": null}',
    '\uFEFF// Mine\r\n{"hooks": {"pendingCommand": false}}',
    '{"findings": {"sameError": {"warning": 1}, "window": 20}}',
    '{"shellTools": [{"name": "run"}]}',
    '{"hooks": ',
  ]
  for (const text of texts) {
    if (text !== undefined) writeFileSync(settingsFile(paths.config), text)
    const { hooks, findings, shellTools } = loadSettings(paths.config).settings
    expect(await loadHookSettings(paths), text).toEqual({ hooks, findings, shellTools })
    expect(await loadHookSettings(paths), text).toEqual({ hooks, findings, shellTools })
  }
})
