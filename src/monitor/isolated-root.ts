import { fork } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import type { AgentRoot } from '../agents/agent.ts'
import type { AgentEvent } from '../engine/events/events.ts'
import { SECOND } from '../engine/time.ts'
import type { Change, Problem, SessionView, Snapshot, WatchedFolder } from '../engine/view/snapshot.ts'
import { ANSWER_DEADLINE, notAnswering } from '../sessions/hanging-roots.ts'
import type { Settings } from '../store/settings-schema.ts'
import type { Compartment, CompartmentContext, MonitorOptions, PollRequest } from './types.ts'

/** The process sends word this often, which it cannot do while a read hangs. */
export const HEARTBEAT_INTERVAL = SECOND
/** For the process to load its code, on a busy machine. */
const START_DEADLINE = 15 * SECOND
const RESTART_DELAY = 10 * SECOND
const SCRIPT = new URL('./root-process.js', import.meta.url)

export type ToRootProcess =
  | ({ kind: 'start'; root: Omit<AgentRoot, 'agent'>; agentId: string } & Pick<
      MonitorOptions,
      'settings' | 'dataFolder' | 'pass'
    >)
  | { kind: 'settings'; settings: Settings }
  | { kind: 'refresh' }

export type FromRootProcess =
  | { kind: 'heartbeat' | 'refreshed' }
  | { kind: 'snapshot'; snapshot: Snapshot }
  | { kind: 'change'; change: Change }
  | { kind: 'event'; key: string; event: AgentEvent }

export interface RootProcess {
  send(message: ToRootProcess): void
  kill(): void
}

export type StartProcess = (
  script: string,
  listener: { message(message: FromRootProcess): void; exit(): void },
) => RootProcess

const forkNode: StartProcess = (script, { message, exit }) => {
  // It shares no stream, since a process that hangs in the kernel would keep a pipe open after Beckon has ended.
  const child = fork(script, { stdio: ['ignore', 'ignore', 'ignore', 'ipc'], execArgv: [] })
  child.on('message', message).on('error', exit).on('exit', exit).unref()
  child.channel?.unref()
  return { send: (sent) => child.send(sent, () => {}), kill: () => child.kill('SIGKILL') }
}

/** A root that may hang, such as a network mount. Another process monitors it, and this one never touches it. */
export class IsolatedRoot implements Compartment {
  readonly dueAt = Infinity
  readonly grewAt = 0
  #process?: RootProcess
  #latest?: Snapshot
  #isAnswering = true
  #exitedAt = -Infinity
  #deadline?: NodeJS.Timeout
  /** One for each refresh that the process has not answered, oldest first. */
  readonly #refreshes: (() => void)[] = []

  constructor(
    readonly root: AgentRoot,
    private settings: Settings,
    private readonly context: CompartmentContext,
    private readonly startProcess = forkNode,
  ) {}

  /** Its process decides that for itself. */
  rest(): boolean {
    return false
  }

  async poll({ isRoutine }: PollRequest): Promise<void> {
    if (!this.#process && Math.abs(this.context.time.now() - this.#exitedAt) >= RESTART_DELAY) this.#start()
    if (isRoutine || !this.#isAnswering) return
    this.#process?.send({ kind: 'refresh' })
    await new Promise<void>((resolve) => this.#refreshes.push(resolve))
  }

  toWatch = () => []

  needsPoll = () => true

  toPoll = () => []

  wake(): void {}

  /** What a root last said may no longer be true once it has stopped answering. */
  sessions(): SessionView[] {
    const isMarked = (kind: 'seen' | 'dismissed', view: SessionView) =>
      view[kind] || this.context.marks.timeOf(kind, view.episode) !== undefined
    const views = this.#isAnswering ? (this.#latest?.sessions ?? []) : []
    return views.map((view) => ({
      ...view,
      seen: isMarked('seen', view),
      dismissed: isMarked('dismissed', view),
    }))
  }

  problems(): Problem[] {
    return this.#isAnswering ? (this.#latest?.problems ?? []) : [notAnswering(this.root)]
  }

  folder(): WatchedFolder {
    const { agent, path } = this.root
    return this.#latest?.folders[0] ?? { agent: agent.id, agentName: agent.name, path, exists: true, logs: 0 }
  }

  applySettings(settings: Settings): void {
    this.settings = settings
    this.#process?.send({ kind: 'settings', settings })
  }

  async close(): Promise<void> {
    this.#process?.kill()
    this.#process = undefined
    this.#giveUp()
  }

  #start(): void {
    const { agent, ...root } = this.root
    const { dataFolder, pass } = this.context
    const started: RootProcess = this.startProcess(fileURLToPath(SCRIPT), {
      message: (message) => this.#process === started && this.#receive(message),
      exit: () => this.#process === started && this.#noteExit(),
    })
    this.#process = started
    this.#expectWordWithin(START_DEADLINE)
    started.send({ kind: 'start', root, agentId: agent.id, settings: this.settings, dataFolder, pass })
  }

  #receive(message: FromRootProcess): void {
    if (!this.#isAnswering || message.kind === 'snapshot') this.context.onStale()
    this.#isAnswering = true
    this.#expectWordWithin(ANSWER_DEADLINE)
    if (message.kind === 'snapshot') this.#latest = message.snapshot
    else if (message.kind === 'refreshed') this.#refreshes.shift()?.()
    else if (message.kind === 'change') this.context.onChanges(this, [message.change])
    else if (message.kind === 'event') this.context.onEvent(message.key, message.event)
  }

  #expectWordWithin(ms: number): void {
    clearTimeout(this.#deadline)
    this.#deadline = setTimeout(() => this.#giveUp(), ms)
  }

  #noteExit(): void {
    this.#process = this.#latest = undefined
    this.#exitedAt = this.context.time.now()
    this.#giveUp()
  }

  #giveUp(): void {
    clearTimeout(this.#deadline)
    this.#isAnswering = false
    for (const resolve of this.#refreshes.splice(0)) resolve()
    this.context.onStale()
  }
}
