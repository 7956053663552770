import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { beckon, CLI } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import { prompt } from '../support/dsh-rows.ts'
import { scratchFolder } from '../support/scratch.ts'

const NO_DISPLAY = { DISPLAY: '', WAYLAND_DISPLAY: '', SSH_CONNECTION: 'a 1 b 22' }

/** An environment in which Electron is this shell script. */
function withElectron(script) {
  const folder = scratchFolder()
  if (script) writeFileSync(join(folder, 'electron'), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  return { DISPLAY: ':4095', ELECTRON_OVERRIDE_DIST_PATH: folder }
}

function start(env, cli = CLI) {
  const child = spawn(process.execPath, [cli], { env: { ...process.env, ...env } })
  onTestFinished(() => void child.kill())
  const printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (text) => {
      printed[name] += text
    })
  }
  const prints = (text) => vi.waitFor(() => expect(printed.stdout).toContain(text), { timeout: 30_000 })
  return { child, printed, prints }
}

/** What it said before it went on to watch a session in the terminal. */
async function reasonForWatching(env, cli = CLI) {
  const DSH_HOME = scratchFolder()
  dshLog(DSH_HOME).write(prompt())
  const { printed, prints } = start({ ...env, DSH_HOME }, cli)
  await prints('shop-api')
  return printed.stderr
}

/** A copy of the built command beside an electron package whose installer is this script. */
function installedWith(installer) {
  const folder = scratchFolder()
  for (const name of ['dist', 'package.json']) cpSync(name, join(folder, name), { recursive: true })
  const electron = join(folder, 'node_modules/electron')
  mkdirSync(join(electron, 'dist'), { recursive: true })
  writeFileSync(join(electron, 'package.json'), '{}')
  writeFileSync(join(electron, 'install.js'), installer)
  return join(folder, 'dist/cli.js')
}

it('watches in the terminal where there is no display', async () => {
  expect(await reasonForWatching(NO_DISPLAY)).toMatch(/^Watching in this terminal, since there is no display/)
})

it('refuses the demo in one line where there is no display', async () => {
  const { code, stderr } = await beckon(['demo'], { env: NO_DISPLAY })
  expect(code).toBe(1)
  expect(stderr).toMatch(/^.*there is no display.*\n$/)
})

describe.runIf(process.platform === 'linux')('with a display', () => {
  it('starts Electron on the app, as Electron, sandboxed unless root, and hides its chatter', async () => {
    const env = {
      ...withElectron('echo "$ELECTRON_RUN_AS_NODE$*"; echo chatter >&2'),
      ELECTRON_RUN_AS_NODE: '1',
    }
    const stdout = `${resolve('.')}${process.getuid() === 0 ? ' --no-sandbox' : ''}\n`
    expect(await beckon([], { env })).toEqual({ code: 0, stdout, stderr: '' })
  })

  it.each([
    ['exit 7', 7],
    ['kill -KILL $$', 137],
  ])('passes on the last words and the code of an app that ends with %s', async (ending, code) => {
    const env = withElectron(`echo oops >&2; ${ending}`)
    expect(await beckon([], { env })).toMatchObject({ code, stderr: 'oops\n' })
  })

  it('keeps the app out of the terminal’s process group', async () => {
    const { stdout } = await beckon([], { env: withElectron('echo $$; cut -d" " -f5 /proc/$$/stat') })
    const [pid, group] = stdout.split('\n')
    expect(group).toBe(pid)
  })

  it.each(['INT', 'TERM', 'HUP'])('passes SIG%s on', async (signal) => {
    const { child, prints } = start(
      withElectron(`trap "exit 9" ${signal}; echo up; while :; do sleep 0.1; done`),
    )
    await prints('up')
    child.kill(`SIG${signal}`)
    expect(await once(child, 'exit')).toEqual([9, null])
  })

  it.each([
    [undefined, /no Electron at .*ELECTRON_OVERRIDE_DIST_PATH/],
    [
      'echo "FATAL: The SUID sandbox helper binary was found" >&2; exit 133',
      /sudo chmod 4755 '.*chrome-sandbox'/,
    ],
    [
      'echo "error while loading shared libraries: libnss3.so: cannot open" >&2; exit 127',
      /needs libnss3\.so,/,
    ],
  ])('says why Electron cannot run, and watches instead: %s', async (script, reason) => {
    expect(await reasonForWatching(withElectron(script))).toMatch(reason)
  })

  const FROM_NPM = { DISPLAY: ':4095', ELECTRON_OVERRIDE_DIST_PATH: '' }

  it('has the electron package fetch its binary once', async () => {
    const cli = installedWith(`const { writeFileSync } = require('node:fs')
      writeFileSync(__dirname + '/dist/electron', '#!/bin/sh\\necho up', { mode: 0o755 })
      writeFileSync(__dirname + '/path.txt', 'electron')`)
    for (const said of [/^Downloading Electron/, /^$/]) {
      const { child, printed } = start(FROM_NPM, cli)
      await once(child, 'close')
      expect(printed).toEqual({ stdout: 'up\n', stderr: expect.stringMatching(said) })
    }
  })

  it('names the cause of a failed download, and watches instead', async () => {
    const cli = installedWith("throw new TypeError('fetch failed')")
    expect(await reasonForWatching(FROM_NPM, cli)).toContain(
      'could not be downloaded (TypeError: fetch failed)',
    )
  })
})
