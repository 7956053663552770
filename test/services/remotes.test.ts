import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { alertServiceOn, eventually, machine, running } from '../alerts/support.ts'
import { CLI } from '../support/cli.ts'
import { asksToRun, decided } from '../support/dsh-rows.ts'
import { scratchFolder } from '../support/scratch.ts'
import { freePort, programPath, startServer } from './servers.ts'

const FORCE_PUSH = asksToRun('c1', 'git push --force origin main')

function isRunning(pid) {
  try {
    return !/^Z/.test(execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }))
  } catch {
    return false
  }
}

/** A real sshd on loopback, known to `ssh` as `box`, where `beckon` runs on the given machine's folders. */
async function sshHost(there) {
  const sshd = programPath('sshd', 'apt-get install openssh-server')
  const ssh = programPath('ssh', 'apt-get install openssh-client')
  const folder = scratchFolder()
  const file = (name) => join(folder, name)
  const write = (name, lines) => writeFileSync(file(name), `${lines.join('\n')}\n`, { mode: 0o700 })
  const port = await freePort()
  const env = { ...there.env, PATH: `${folder}${delimiter}${process.env.PATH}` }
  for (const key of ['host', 'user'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', file(key)])
  write('known_hosts', [`[127.0.0.1]:${port} ${readFileSync(file('host.pub'), 'utf8')}`])
  write('sshd_config', [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${file('host')}`,
    `AuthorizedKeysFile ${file('user.pub')}`,
    'PidFile none',
    'StrictModes no',
    'PermitUserRC no',
    'PasswordAuthentication no',
    `SetEnv ${Object.entries(env)
      .map(([name, value]) => `"${name}=${value}"`)
      .join(' ')}`,
  ])
  write('ssh_config', [
    'Host *',
    'HostName 127.0.0.1',
    `Port ${port}`,
    `IdentityFile ${file('user')}`,
    'IdentitiesOnly yes',
    'IdentityAgent none',
    `UserKnownHostsFile ${file('known_hosts')}`,
    // As people have for their own logins. Beckon must override both.
    'RequestTTY force',
    'RemoteCommand tmux attach',
  ])
  // ssh finds its config by the account's home, whatever HOME says.
  write('ssh', ['#!/bin/sh', `exec '${ssh}' -F '${file('ssh_config')}' "$@"`])
  write('logins', [])
  write('beckon', [
    '#!/bin/sh',
    `echo $$ $PPID >> '${file('logins')}'`,
    `HOME='${there.env.HOME}' exec '${process.execPath}' '${CLI}' "$@"`,
  ])
  // Run by root, sshd needs the empty folder that its service would create.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true, mode: 0o755 })

  const logins = () =>
    readFileSync(file('logins'), 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => ({ watch: Number(line.split(' ')[0]), sshd: Number(line.split(' ')[1]) }))
  let stopListening: () => Promise<void>
  return {
    PATH: env.PATH,
    logins,
    async start() {
      stopListening = await startServer(sshd, ['-D', '-e', '-f', file('sshd_config')], port)
    },
    /** Open connections outlive the listener, so the last one is ended too. */
    async stop() {
      await stopListening()
      process.kill(logins().at(-1).sshd, 'SIGKILL')
    },
  }
}

test('a remote’s sessions join the dot, through a stop and a restart of its sshd, with no alert repeated', async () => {
  const there = machine()
  const [shop, web] = [there.session('shop'), there.session('web')]
  const host = await sshHost(there)
  await host.start()
  vi.stubEnv('PATH', host.PATH)
  onTestFinished(() => void vi.unstubAllEnvs())
  const shown = []
  const notifier = { show: ({ session }) => shown.push(`${session.id}@${session.host}`), withdraw: () => {} }
  const { alertService, until, problems } = await alertServiceOn(machine({ remotes: ['box'] }), { notifier })
  const states = () =>
    Object.fromEntries(alertService.snapshot().sessions.map(({ id, state }) => [id, state]))

  await eventually(() => expect(states()).toEqual({ shop: 'running', web: 'running' }))
  shop.write(FORCE_PUSH)
  await eventually(() => expect([alertService.snapshot().state, shown]).toEqual(['dangerous', ['shop@box']]))

  await host.stop()
  await until(() =>
    expect(problems()).toMatchObject([
      { code: 'remote-unreachable', host: 'box', detail: expect.stringContaining('refused') },
    ]),
  )
  expect([alertService.snapshot().state, states()]).toEqual(['idle', { shop: 'idle', web: 'idle' }])
  await eventually(() => expect(isRunning(host.logins()[0].watch)).toBe(false))
  web.write(FORCE_PUSH)

  await host.start()
  await until(() => expect(states()).toEqual({ shop: 'dangerous', web: 'dangerous' }))
  await eventually(() => expect([shown, problems()]).toEqual([['shop@box', 'web@box'], []]))
})

test('a machine that lists itself is followed once, and its watch ends with the follower', async () => {
  const box = machine({ remotes: ['box'] })
  const log = box.session('shop')
  const host = await sshHost(box)
  await host.start()
  const { child, lines, printed } = running(['watch', '--json'], { ...box.env, PATH: host.PATH })
  const remoteStates = () =>
    lines().flatMap((line) => (line.host === 'box' ? `${line.state} ${line.notify}` : []))

  await eventually(() => expect(remoteStates()).toEqual(['running false']))
  log.write(FORCE_PUSH)
  await eventually(() => expect(remoteStates()).toHaveLength(2))
  log.write(decided('c1'))
  await eventually(() => expect(remoteStates()).toEqual(['running false', 'dangerous true', 'running false']))
  expect([host.logins().length, printed.stderr]).toEqual([1, ''])

  child.kill('SIGKILL')
  await eventually(() => expect(isRunning(host.logins()[0].watch)).toBe(false))
})

test('a missing ssh is a problem that says so', async () => {
  const { printed } = running(['watch'], { ...machine({ remotes: ['box'] }).env, PATH: scratchFolder() })
  await eventually(() => expect(printed.stderr).toMatch(/box.*ssh ENOENT/))
})
