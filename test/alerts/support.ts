import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { onTestFinished, vi } from 'vitest'
import { startAlertService } from '../../src/alerts/alert-service.ts'
import { NO_SIGN_OF_USER } from '../../src/alerts/policy/suppression.ts'
import { SECOND } from '../../src/engine/time.ts'
import { writeTextFile } from '../../src/store/json-file.ts'
import { settingsFile } from '../../src/store/settings.ts'
import { CLI, jsonLines } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import { prompt } from '../support/dsh-rows.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { scratchFolder } from '../support/scratch.ts'

const STEP = 250

/** Moves a fake clock in small steps, and lets promises settle after each. */
export async function pass(clock, ms) {
  await nextTurn()
  for (let left = ms; left > 0; left -= STEP) {
    clock.advance(Math.min(left, STEP))
    await nextTurn()
  }
}

export const eventually = (check) => vi.waitFor(check, { timeout: 45_000, interval: 25 })

/** One machine's folders, with DSH under a root whose processes are never looked for. */
export function machine(settings = {}) {
  const home = scratchFolder()
  const dsh = join(home, 'dsh')
  mkdirSync(dsh)
  const paths = { config: home, data: home }
  const save = (chosen) =>
    writeTextFile(settingsFile(home), JSON.stringify({ roots: [{ agent: 'dsh', path: dsh }], ...chosen }))
  save(settings)
  /** A session that has just been given a task. */
  const session = (name, options = {}) => {
    const log = dshLog(dsh, { id: name, cwd: `/work/${name}`, ...options })
    log.write(prompt())
    return log
  }
  return {
    paths,
    save,
    session,
    env: { HOME: home, USERPROFILE: home, BECKON_HOME: home, TMUX_TMPDIR: home },
  }
}

/** The real alert service on a machine's files, on a fake clock, with the user away. */
export async function alertServiceOn({ paths }, { clock = fakeClock(), ...options } = {}) {
  const screen = new Map()
  const notifier = { show: (notice) => screen.set(notice.id, notice), withdraw: (id) => screen.delete(id) }
  const alertService = startAlertService({
    paths,
    clock,
    notifier,
    systemLocale: 'en',
    user: () => NO_SIGN_OF_USER,
    ...options,
  })
  onTestFinished(() => alertService.close())
  await alertService.ready
  const run = async (ms) => {
    await alertService.monitor.refresh()
    for (let left = ms; left > 0; left -= SECOND) {
      await pass(clock, Math.min(left, SECOND))
      await alertService.monitor.refresh()
    }
    await nextTurn()
  }
  return {
    alertService,
    clock,
    /** Lets time pass, and all that is on disk be judged. */
    run,
    /** Lets time pass until the check holds. */
    until: (check) => eventually(() => run(SECOND).then(check)),
    screen: () => [...screen.values()].map(({ session }) => `${session.id} ${session.state}`),
    problems: () => alertService.snapshot().problems,
  }
}

/** A command that keeps running, with what it has printed so far. `through` is a program that starts it. */
export function running(args, env, through = []) {
  const [program, ...rest] = [...through, process.execPath, CLI, ...args]
  const child = spawn(program, rest, { env: { ...process.env, ...env } })
  const printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text))
  const exited = once(child, 'close').then(([code]) => code)
  onTestFinished(async () => {
    child.kill('SIGKILL')
    await exited
  })
  const lines = () => jsonLines(printed.stdout.slice(0, printed.stdout.lastIndexOf('\n') + 1))
  return {
    child,
    printed,
    exited,
    lines,
    verdicts: () => lines().map(({ id, state, notify }) => `${id} ${state}${notify ? '!' : ''}`),
  }
}
