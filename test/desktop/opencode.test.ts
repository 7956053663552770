import { join } from 'node:path'
import { test } from 'vitest'
import { opencodeHome } from '../support/opencode-home.ts'
import { FORCE_PUSH, runningApp, shows } from './popover-support.ts'

test('the app reads a live opencode database, and shows its approval until the command starts', async () => {
  const beckon = await runningApp({ settings: { sidecar: { asked: true } } })
  const home = await opencodeHome(Date.now, join(beckon.user.home, '.local/share/opencode'))
  const shop = await home.session()
  const push = await shop.calling('bash', { command: FORCE_PUSH })
  shop.ask('bash', FORCE_PUSH)
  const page = await beckon.openPopover()
  await shows(page.locator('main'), 'shop', 'opencode', 'Dangerous', FORCE_PUSH)
  await push.start()
  await shows(page.locator('main'), 'Running')
})
