import { mkdirSync, writeFileSync } from 'node:fs'
import { userInfo } from 'node:os'
import { join, resolve } from 'node:path'
import { _electron } from 'playwright-core'
import { onTestFinished } from 'vitest'
import { downloadElectron, findElectron, sandboxArguments } from '../../../src/os/electron-binary.ts'
import { CLI } from '../../support/cli.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { background } from './processes.ts'
import { trayOf } from './tray.ts'
import { until } from './until.ts'

export async function electronPath() {
  const before = findElectron()
  const failure = before.status === 'not-downloaded' && (await downloadElectron(before.installer))
  const after = findElectron()
  if (after.status !== 'found') throw new Error(`The desktop tests need Electron: ${failure || after.status}`)
  return after.path
}

/** A user with no sessions yet, who has seen the welcome unless `firstRun`. */
export function newUser({ settings = undefined, firstRun = false, env = {} } = {}) {
  const home = scratchFolder()
  const beckonHome = join(home, 'beckon')
  const dshHome = join(home, '.dsh')
  mkdirSync(beckonHome)
  mkdirSync(join(dshHome, 'sessions'), { recursive: true })
  if (!firstRun) writeFileSync(join(beckonHome, 'welcomed'), '')
  if (settings) writeFileSync(join(beckonHome, 'settings.json'), JSON.stringify(settings))
  return {
    home,
    beckonHome,
    dshHome,
    env: {
      XAUTHORITY: join(userInfo().homedir, '.Xauthority'),
      ...process.env,
      HOME: home,
      BECKON_HOME: beckonHome,
      XDG_CONFIG_HOME: join(home, '.config'),
      XDG_DATA_HOME: join(home, '.local/share'),
      XDG_CACHE_HOME: join(home, '.cache'),
      ...env,
    },
  }
}

/** Runs the `beckon` command as a user would, until the test ends. Resolves once it is watching. */
export async function startBeckon(user, args = []) {
  await electronPath()
  const launcher = background(process.execPath, [CLI, ...args], user.env)
  await until(() => launcher.printed.stdout).catch(() => {
    throw new Error(`Beckon did not start: ${launcher.printed.stderr}`)
  })
  return { ...launcher, tray: trayOf(launcher.pid, user.env) }
}

/** Runs the app under Playwright, until the test ends. */
export async function launchBeckon(user) {
  const executablePath = await electronPath()
  const args = [resolve('.'), ...sandboxArguments()]
  const app = await _electron.launch({ executablePath, args, env: user.env, colorScheme: null })
  onTestFinished(() => app.close())
  return app
}

/** Like `launchBeckon`, but resolves once the dot shows that it is watching. */
export async function driveBeckon(user) {
  const app = await launchBeckon(user)
  const tray = trayOf(app.process().pid, user.env)
  // The tooltip is only the app's name while it reads the logs.
  await until(async () => !['', 'Beckon'].includes(await tray.tooltip().catch(() => '')))
  return {
    app,
    tray,
    /** Clicks the dot, and gives the popover's page. */
    async openPopover() {
      const [page] = await Promise.all([app.waitForEvent('window'), tray.click()])
      return page
    },
  }
}
