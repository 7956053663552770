import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { BECKON, HOME } from './places.ts'
import type { Terminal } from './terminal.ts'
import { until } from './until.ts'

interface Change {
  session: string
  verdict: string
  notify: boolean
  arrivedAt: number
}

type OnMoment = (label: string, verdict: string) => void

/**
 * Runs `beckon watch`, and checks what it says. A verdict is `state` or `state/reason`.
 * A wrong verdict fails the run but does not stop it, so that a recording is whole even where Beckon is wrong.
 */
export class Observer {
  hasFailed = false
  readonly #changes: Change[] = []
  readonly #terminal: Terminal
  readonly #patienceMs: number
  readonly #onMoment: OnMoment

  constructor(terminal: Terminal, patienceMs: number, onMoment: OnMoment) {
    this.#terminal = terminal
    this.#patienceMs = patienceMs
    this.#onMoment = onMoment
    const watch = spawn(process.execPath, [BECKON, 'watch', '--json'], {
      env: { ...process.env, HOME },
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    createInterface(watch.stdout).on('line', (line) => {
      const { id, state, reason, notify } = JSON.parse(line)
      if (reason)
        this.#changes.push({ session: id, verdict: `${state}/${reason}`, notify, arrivedAt: Date.now() })
    })
  }

  /** The ids of the sessions that Beckon has listed, oldest first. */
  get sessions(): string[] {
    return [...new Set(this.#changes.map(({ session }) => session))]
  }

  /** Expects the verdict once the screen shows a pattern or an action is taken. Prints the delay, and returns it. */
  async expectAfter(label: string, cause: RegExp | (() => unknown), verdict: string): Promise<number> {
    if (cause instanceof RegExp) await this.#terminal.see(cause)
    const causedAt = Date.now()
    if (typeof cause === 'function') await cause()
    const change = await this.#reach(label, verdict)
    if (!change) return Number.POSITIVE_INFINITY
    // The log can be ahead of the screen.
    const delayMs = Math.max(0, change.arrivedAt - causedAt)
    console.log(`  ${label}: ${change.verdict} after ${delayMs} ms`)
    return delayMs
  }

  /** Expects the verdict now, and no other for so many seconds or until the screen shows a pattern. */
  async expectToStay(verdict: string, end: number | RegExp): Promise<void> {
    const isReached = await this.#reach(`it stays ${verdict}`, verdict)
    const from = this.#changes.length
    await (end instanceof RegExp ? this.#terminal.see(end) : sleep(end * 1000))
    const hasLeft = this.#changes.slice(from).some((change) => !change.verdict.startsWith(verdict))
    if (isReached && hasLeft) this.fail(`${verdict} did not hold`)
  }

  /** Every notification of the run so far, in order. */
  expectNotified(...verdicts: string[]): void {
    const notified = this.#changes.filter(({ notify }) => notify)
    const areSame = verdicts.every((verdict, index) => notified[index]?.verdict.startsWith(verdict))
    if (!areSame || notified.length !== verdicts.length) this.fail(`expected notifications of [${verdicts}]`)
  }

  fail(why: string): void {
    this.hasFailed = true
    const said = this.#changes.map(({ verdict, notify }) => (notify ? `${verdict} (notified)` : verdict))
    console.log(`  FAILED: ${why}\n    Beckon said: ${said.join(', ') || 'nothing'}`)
  }

  async #reach(label: string, verdict: string): Promise<Change | undefined> {
    const latest = () => this.#changes.slice(-1).find((change) => change.verdict.startsWith(verdict))
    const change = await until(latest, this.#patienceMs)
    if (!change) this.fail(`${label}: no ${verdict}`)
    this.#onMoment(label, verdict)
    return change
  }
}
