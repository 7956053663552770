// Runs beside the agent, in its namespaces, so that Beckon sees its process and its home.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

/**
 * @typedef {object} Terminal The drivers' handle on the agent.
 * @property {string} HOME
 * @property {string} RESULT The folder of the scripted model's records.
 * @property {(pattern: RegExp) => Promise<void>} see Waits until the screen shows it.
 * @property {(...args: string[]) => Promise<void>} start
 * @property {(text: string) => Promise<void>} say Types a prompt, and waits until the model has it.
 * @property {(text: string) => Promise<void>} type
 * @property {(...keys: string[]) => Promise<void>} keys
 * @property {(command: string) => string} sh
 * @property {() => string} screen
 * @property {() => number} pid
 * @property {(pid: number) => void} kill
 */

/**
 * The agent is started with `args`, between `before` and `run`. Other members, such as the model's script, go to the drivers.
 * @typedef {{ args?: string[], before?(terminal: Terminal): unknown, run(terminal: Terminal, beckon: Observer): Promise<void>, [member: string]: unknown }} Scenario
 */

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url))
const PATIENCE_MS = 60_000
const POLL_MS = 20

/** A verdict is `state` or `state/reason`. */
export class Observer {
  /** @type {{ verdict: string, notify: boolean, arrivedAt: number }[]} */
  #changes = []
  #terminal

  /** @param {Terminal} terminal */
  constructor(terminal) {
    this.#terminal = terminal
    const watch = spawn(process.execPath, [CLI, 'watch', '--json'], {
      env: { HOME: terminal.HOME, PATH: process.env.PATH },
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    createInterface(watch.stdout).on('line', (line) => {
      const { state, reason, notify } = JSON.parse(line)
      if (state && reason)
        this.#changes.push({ verdict: `${state}/${reason}`, notify, arrivedAt: Date.now() })
    })
  }

  /**
   * Expects a verdict once the screen shows a pattern, or an action is taken, and prints the delay.
   * @param {string} label
   * @param {RegExp | (() => unknown)} cause
   * @param {string} verdict
   */
  async expectAfter(label, cause, verdict) {
    if (cause instanceof RegExp) await this.#until(`${cause}`, () => cause.test(this.#terminal.screen()))
    const causedAt = Date.now()
    if (typeof cause === 'function') await cause()
    const change = await this.#until(verdict, () => this.#current(verdict))
    console.log(`  ${label}: ${change.verdict} after ${change.arrivedAt - causedAt} ms`)
  }

  /**
   * Expects the verdict now, and no other for that long.
   * @param {string} verdict
   * @param {number} seconds
   */
  async expectFor(verdict, seconds) {
    await this.#until(verdict, () => this.#current(verdict))
    const from = this.#changes.length
    await sleep(seconds * 1000)
    const others = this.#changes.slice(from).filter((change) => !change.verdict.startsWith(verdict))
    assert.equal(others.length, 0, `${verdict} did not hold; ${this.#history()}`)
  }

  /** @param {string[]} verdicts Every notification of the run so far, in order. */
  expectNotified(...verdicts) {
    const notified = this.#changes.filter(({ notify }) => notify).map(({ verdict }) => verdict)
    assert.deepEqual(notified, verdicts, `expected to be notified of [${verdicts}]; ${this.#history()}`)
  }

  /** @param {string} verdict */
  #current(verdict) {
    const change = this.#changes.at(-1)
    return change?.verdict.startsWith(verdict) ? change : undefined
  }

  /**
   * @template Found
   * @param {string} what
   * @param {() => Found | undefined} look
   */
  async #until(what, look) {
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(POLL_MS)) {
      const found = look()
      if (found) return found
    }
    throw new Error(`no ${what}; ${this.#history()}`)
  }

  #history() {
    const verdicts = this.#changes.map(({ verdict, notify }) => (notify ? `${verdict} (notified)` : verdict))
    return `Beckon said: ${verdicts.join(', ')}`
  }
}

/**
 * Turns our scenarios into the drivers', with Beckon started before the agent.
 * @param {Record<string, Scenario>} scenarios
 */
export function observeAll(scenarios) {
  /** @param {Scenario} scenario */
  const observe = (scenario) => ({
    ...scenario,
    manual: true,
    /** @param {Terminal} terminal */
    async run(terminal) {
      const beckon = new Observer(terminal)
      scenario.before?.(terminal)
      await terminal.start(...(scenario.args ?? []))
      await scenario.run(terminal, beckon)
    },
  })
  return Object.fromEntries(Object.entries(scenarios).map(([name, scenario]) => [name, observe(scenario)]))
}
