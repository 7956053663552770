import { execFileSync, spawnSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import type { RealAgent } from './agent.ts'
import type { ScriptedModel, Step } from './model/scripted-model.ts'
import { DEMO, HOME, PROJECT } from './places.ts'
import { until } from './until.ts'

/** Longer than the wait for a tick of a loop, or for an agent's first start on a busy machine. */
const TIMEOUT_MS = 180_000
/** The agents take keys that follow each other sooner than this for pasted text, or drop them. */
const KEY_GAP_MS = 1000

/** The user's side of a run: the agent's own program, in a pane of tmux. */
export class Terminal {
  readonly #agent: RealAgent
  readonly #model: ScriptedModel
  /** What the next start of the agent gets. */
  readonly env: NodeJS.ProcessEnv
  #panes = 0

  constructor(agent: RealAgent, model: ScriptedModel) {
    this.#agent = agent
    this.#model = model
    const shell = { HOME, SHELL: '/bin/bash', TERM: 'xterm-256color', TMPDIR: `${DEMO}/tmp` }
    this.env = { ...process.env, ...shell, ...agent.env }
  }

  /** Starts the agent in a new pane, and waits until it takes a prompt. */
  start(...args: string[]): Promise<void> {
    return this.#open([...this.#agent.command, ...args])
  }

  /** As in a plain terminal: the agent gets a terminal of its own, and no sign of the pane. */
  startOutsideTmux(): Promise<void> {
    return this.#open([
      '-u',
      'TMUX',
      '-u',
      'TMUX_PANE',
      'script',
      '-qc',
      this.#agent.command.join(' '),
      '/dev/null',
    ])
  }

  /** Types a prompt or a slash command. With `replies`, the model gives those, and this waits until it is asked. */
  async say(text: string, ...replies: Step[]): Promise<void> {
    const asked = this.#model.requests().length
    if (replies.length > 0) this.#model.script(replies)
    await sleep(KEY_GAP_MS)
    this.#tmux('send-keys', '-t', this.#pane, '-l', text)
    await this.#waitFor(`"${text}" on the screen`, () => this.screen().includes(text))
    await sleep(KEY_GAP_MS)
    await this.press('Enter')
    if (replies.length > 0) await this.#waitFor('a request', () => this.#model.requests().length > asked)
  }

  /** Keys as tmux names them. The first is pressed at once, so that a delay can be measured from it. */
  async press(...keys: string[]): Promise<void> {
    for (const [index, key] of keys.entries()) {
      if (index > 0) await sleep(KEY_GAP_MS)
      this.#tmux('send-keys', '-t', this.#pane, key)
    }
  }

  see(pattern: RegExp): Promise<void> {
    return this.#waitFor(`${pattern} on the screen`, () => pattern.test(this.screen()))
  }

  /** Waits until a process with such a command line runs. */
  seeProcess(pattern: RegExp): Promise<void> {
    return this.#waitFor(`a process ${pattern}`, () => this.#pids(pattern).length > 0)
  }

  screen(): string {
    return this.#tmux('capture-pane', '-p', '-t', this.#pane)
  }

  /** As when the user closes the window: what runs in it gets SIGHUP. */
  close(): void {
    this.#tmux('kill-session', '-t', this.#pane)
  }

  /** `kill -9` of the agent's own processes. The sandbox's process list holds only what this run started. */
  kill(): void {
    const pids = this.#pids(this.#agent.process)
    if (pids.length === 0) throw new Error(`no process matches ${this.#agent.process}`)
    this.sh(`kill -9 ${pids.join(' ')}`)
  }

  /** Runs a command in the project, and returns all that it printed. */
  sh(command: string): string {
    const { stdout, stderr } = spawnSync('bash', ['-c', command], { env: this.env, encoding: 'utf8' })
    return stdout + stderr
  }

  async #open(envArguments: string[]): Promise<void> {
    this.#panes++
    const pane = ['new', '-d', '-s', this.#pane, '-x', '140', '-y', '60', '-c', PROJECT]
    const keepLastScreen = ['set', '-g', 'remain-on-exit', 'on', ';', 'set', '-g', 'exit-empty', 'off', ';']
    this.#tmux(...keepLastScreen, ...pane, 'env', ...envArguments)
    await this.see(this.#agent.ready)
    await sleep(2 * KEY_GAP_MS)
  }

  get #pane(): string {
    return `agent-${this.#panes}`
  }

  #tmux(...args: string[]): string {
    return spawnSync('tmux', ['-u', '-f', '/dev/null', ...args], { env: this.env, encoding: 'utf8' }).stdout
  }

  #pids(pattern: RegExp): number[] {
    const rows = execFileSync('ps', ['-eww', '-o', 'pid=,args='], { encoding: 'utf8' }).split('\n')
    return rows.flatMap((row) => {
      const [, pid, command = ''] = /^ *(\d+) (.*)/.exec(row) ?? []
      // tmux's own command line holds the agent's.
      return pattern.test(command) && !command.startsWith('tmux') ? [Number(pid)] : []
    })
  }

  async #waitFor(what: string, isThere: () => boolean): Promise<void> {
    if (!(await until(isThere, TIMEOUT_MS))) throw new Error(`timed out waiting for ${what}`)
  }
}
