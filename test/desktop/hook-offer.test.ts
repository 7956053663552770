import { execSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { SESSION } from '../agents/claude-code/rows.ts'
import { button, FORCE_PUSH, hiddenApproval, runningApp, shows } from './popover-support.ts'
import { driveBeckon, newUser } from './support/app.ts'

const MINE = '{\n  "env": { "DOOR": "open-sesame" } // mine\n}\n'

function claudeSettings(user) {
  const file = join(user.home, '.claude/settings.json')
  mkdirSync(join(user.home, '.claude'), { recursive: true })
  writeFileSync(file, MINE)
  return file
}

async function cardOfHiddenApproval(options) {
  const beckon = await runningApp({ settings: { sidecar: { asked: true } }, ...options })
  const file = claudeSettings(beckon.user)
  hiddenApproval(beckon.user)
  const page = await beckon.openPopover()
  await shows(page.locator('main'), 'command not visible', 'Claude Code can hide the command')
  return { beckon, file, page }
}

test('the card of a hidden command shows the diff, and one click adds a hook that turns it red', async () => {
  const { file, page } = await cardOfHiddenApproval()
  await page.getByText('The change to ~/.claude/settings.json').click()
  await shows(page.locator('.diff'), /\+ +"PermissionRequest"/, 'hook claude-code # beckon')
  expect(await page.locator('main').innerText()).not.toContain('open-sesame')
  expect(readFileSync(file, 'utf8')).toBe(MINE)

  await button(page, 'Add the hook').click()
  await shows(page.locator('main'), 'restart Claude Code')
  expect(readFileSync(`${file}.beckon-backup`, 'utf8')).toBe(MINE)
  const { hooks } = JSON.parse(readFileSync(file, 'utf8').replace('// mine', ''))
  const request = { session_id: SESSION, tool_name: 'Bash', tool_input: { command: FORCE_PUSH } }
  const input = JSON.stringify({ hook_event_name: 'PermissionRequest', ...request })
  execSync(hooks.PermissionRequest[0].hooks[0].command, { env: {}, input })
  await shows(page.locator('main'), 'Dangerous', FORCE_PUSH)
})

test('a read-only file is named and left alone', async () => {
  const { file, page } = await cardOfHiddenApproval()
  chmodSync(file, 0o444)
  await button(page, 'Add the hook').click()
  await shows(page.locator('main'), '~/.claude/settings.json was left alone: it is read-only')
  expect(readFileSync(file, 'utf8')).toBe(MINE)
})

test('an AppImage, whose path does not last, offers the command to copy', async () => {
  const { beckon, page } = await cardOfHiddenApproval({ env: { APPIMAGE: '/opt/Beckon.AppImage' } })
  await button(page, 'Copy').click()
  await button(page, 'Copied').waitFor()
  expect(await beckon.clipboard()).toBe('beckon setup claude-code')
})

test('the first run offers the hook of the agent that needs one, and registers nothing else', async () => {
  const user = newUser({ firstRun: true })
  const file = claudeSettings(user)
  const page = await (await driveBeckon(user)).app.firstWindow()
  await button(page, 'Add the hook').waitFor()
  await button(page, 'Add the hook').click()
  await shows(page.locator('main'), 'The hook is added')
  expect(readFileSync(file, 'utf8')).toContain('PermissionRequest')
  expect(existsSync(join(user.home, '.claude.json'))).toBe(false)
})
