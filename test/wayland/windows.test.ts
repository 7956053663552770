import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { goToSession } from '../../src/alerts/go-to-session.ts'
import { hasFocus } from '../../src/alerts/terminal-focus.ts'
import { driveBeckon, newUser } from '../desktop/support/app.ts'
import { background } from '../desktop/support/processes.ts'
import { eventually, until } from '../desktop/support/until.ts'
import { dshLog } from '../support/dsh-log.ts'
import { prompt } from '../support/dsh-rows.ts'
import { scratchFolder } from '../support/scratch.ts'
import { CLIENTS, swaymsg, windows } from './support.ts'

const windowOf = async ({ pid }) => (await windows()).find((window) => window.pid === pid)

async function openTerminal(program) {
  const note = join(scratchFolder(), 'pid')
  const terminal = background(program, ['-e', 'sh', '-c', 'echo $$ > "$0"; exec cat', note])
  const { id } = await until(() => windowOf(terminal))
  const pid = await eventually(() => Number(/^\d+\n/.exec(readFileSync(note, 'utf8'))[0]))
  return {
    session: { agent: 'codex', owner: 'alive', pid, title: '', cwd: '' },
    command: (text) => swaymsg(`[con_id=${id}] ${text}`),
    isFocused: async () => (await windowOf(terminal)).focused,
  }
}

describe.each(['foot', 'xterm'])('a session in %s', (program) => {
  it('has the focus only while its window has', async () => {
    const [own, other] = [await openTerminal(program), await openTerminal(program)]
    await own.command('focus')
    expect([await hasFocus(own.session), await hasFocus(other.session)]).toEqual([true, false])
  })

  it.each(['move to workspace 2', 'move scratchpad'])('is brought back after "%s"', async (hide) => {
    const own = await openTerminal(program)
    await own.command(hide)
    expect(await hasFocus(own.session)).toBe(false)
    expect(await goToSession(own.session, {})).toBe(true)
    expect(await own.isFocused()).toBe(true)
    await swaymsg('workspace 1')
  })
})

it('knows nothing of a window when sway does not answer', async () => {
  const { session } = await openTerminal('foot')
  vi.stubEnv('SWAYSOCK', join(scratchFolder(), 'absent'))
  const answers = [await hasFocus(session), await goToSession(session, {})]
  vi.unstubAllEnvs()
  expect(answers).toEqual([undefined, false])
})

it.each(Object.keys(CLIENTS))(
  'keeps the popover on the screen as its list grows, as a client of %s',
  async (shell) => {
    const user = newUser({ env: CLIENTS[shell] })
    const { app, openPopover } = await driveBeckon(user)
    const page = await openPopover()
    await until(() => windowOf(app.process()))
    for (let i = 0; i < 15; i++) dshLog(user.dshHome, { id: `s${i}`, cwd: `/srv/app-${i}` }).write(prompt())
    await page.waitForFunction(() => {
      const { scrollHeight, clientHeight } = document.querySelector('main')
      return clientHeight >= 400 && scrollHeight > clientHeight
    })

    const [screen] = await swaymsg('-t', 'get_outputs')
    const window = await windowOf(app.process())
    expect(window).toMatchObject({ shell, type: 'floating_con' })
    expect(window.rect.y).toBeGreaterThanOrEqual(0)
    expect(window.rect.y + window.rect.height).toBeLessThanOrEqual(screen.rect.height)
  },
)
