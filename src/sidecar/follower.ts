import type { Agent, DecoderOptions } from '../agents/agent.ts'
import type { AgentEvent } from '../engine/events/events.ts'
import type { Score } from '../engine/view/notes.ts'
import { LogReader, nearEnd } from '../sessions/log-reader.ts'
import type { Settings } from '../store/settings-schema.ts'
import { RecentSteps } from './recent-steps.ts'
import { Scheduler } from './scheduler.ts'
import { Prediction } from './scoring.ts'

const END_BYTES = 4 * 1024 * 1024

export interface FollowerOptions extends Pick<DecoderOptions, 'file'> {
  agent: Agent
  settings: Pick<Settings, 'shellTools' | 'sidecar'>
  /** Other events are history: they give a request its background, but never cause one. */
  isLive(event: AgentEvent): boolean
}

/** One session's own log. It is read anew, since the goal is often older than the monitor's live events. */
export class Follower {
  recentSteps = new RecentSteps()
  readonly scheduler: Scheduler
  readonly #reader: LogReader
  #openPrediction?: Prediction
  #reading?: Promise<void>

  constructor(readonly options: FollowerOptions) {
    const { agent, file, settings } = options
    this.scheduler = new Scheduler(settings.sidecar)
    this.#reader = new LogReader({
      agent,
      file,
      shellTools: settings.shellTools,
      from: nearEnd(END_BYTES),
      onEvent: (event) => this.#add(event),
      onRestart: () => {
        this.recentSteps = new RecentSteps()
        this.#openPrediction?.cancel()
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

  /** On whatever follows the recent steps as they are now. */
  openPrediction(onScore: (score: Score) => void): Prediction {
    this.#openPrediction = new Prediction(this.recentSteps, onScore)
    return this.#openPrediction
  }

  #add(event: AgentEvent): void {
    if (event.subagentId !== undefined) return
    this.recentSteps.add(event)
    this.#openPrediction?.add(event)
    if (this.options.isLive(event)) this.scheduler.add(event, this.recentSteps)
  }
}
