import type { Agent, DecoderOptions } from '../agents/agent.ts'
import { LogReader, nearEnd } from '../agents/log-reader.ts'
import type { AgentEvent } from '../engine/events.ts'
import type { Score } from '../engine/notes.ts'
import type { Settings } from '../store/settings-schema.ts'
import { Scheduler } from './scheduler.ts'
import { Wager } from './scoring.ts'
import { Trail } from './trail.ts'

const END_BYTES = 4 * 1024 * 1024

export interface FollowerOptions extends Pick<DecoderOptions, 'file'> {
  agent: Agent
  settings: Pick<Settings, 'shellTools' | 'sidecar'>
  /** Other events are history: they give a request its background, but never cause one. */
  isLive(event: AgentEvent): boolean
}

/** One session's own log. It is read anew, since the goal is often older than the monitor's live events. */
export class Follower {
  trail = new Trail()
  readonly scheduler: Scheduler
  readonly #reader: LogReader
  #wager?: Wager
  #reading?: Promise<void>

  constructor(readonly options: FollowerOptions) {
    const { agent, file, settings } = options
    this.scheduler = new Scheduler(settings.sidecar)
    this.#reader = new LogReader({
      agent,
      file,
      shellTools: settings.shellTools,
      skipTo: nearEnd(END_BYTES),
      onEvent: (event) => this.#add(event),
      onRestart: () => {
        this.trail = new Trail()
        this.#wager?.cancel()
      },
    })
  }

  /** Calls that overlap share one read. */
  catchUp(): Promise<void> {
    this.#reading ??= this.#reader.readToEnd().finally(() => {
      this.#reading = undefined
    })
    return this.#reading
  }

  /** On whatever follows the trail as it is now. */
  openWager(onScore: (score: Score) => void): Wager {
    this.#wager = new Wager(this.trail, onScore)
    return this.#wager
  }

  #add(event: AgentEvent): void {
    if (event.subagentId !== undefined) return
    this.trail.add(event)
    this.#wager?.add(event)
    if (this.options.isLive(event)) this.scheduler.add(event, this.trail)
  }
}
