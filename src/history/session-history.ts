import type { Agent, DecoderOptions } from '../agents/agent.ts'
import { loadPowerShell } from '../agents/shared/parsers.ts'
import { mayNeedPowerShell, type PowerShellParser } from '../engine/destructive/index.ts'
import type { AgentEvent, ToolCall } from '../engine/events/events.ts'
import { SessionAnalysis } from '../engine/findings/index.ts'
import type {
  AwaySummary,
  FindingOptions,
  Health,
  LastExchange,
  RaisedAlarm,
  SessionReport,
} from '../engine/findings/types.ts'
import { LogReader } from '../sessions/log-reader.ts'
import type { ReadFrom } from '../sessions/store.ts'
import { createPace } from '../util/pace.ts'

export interface HistorySettings extends Pick<DecoderOptions, 'shellTools'> {
  findings: FindingOptions
  /** Calls to leave out, with their results. */
  isIgnored?(call: ToolCall): boolean
}

/** One pass over a session's logs. It is thrown away when one of them is rewritten. */
class Reading {
  readonly insight: SessionAnalysis
  readonly readers = new Map<string, LogReader>()
  isStale = false
  readonly #ignoredCalls = new Set<string>()
  #unfolded: AgentEvent[] = []
  #powershell: PowerShellParser | undefined

  constructor(
    readonly agent: Agent,
    private readonly settings: HistorySettings,
    private readonly from: ReadFrom | undefined,
  ) {
    this.insight = new SessionAnalysis(settings.findings)
  }

  /** Whether these files go on from those read so far. */
  leadsTo(files: readonly string[]): boolean {
    const read = [...this.readers.keys()]
    return !this.isStale && read[0] === files[0] && read.every((file) => files.includes(file))
  }

  async catchUp(files: readonly string[]): Promise<void> {
    const pace = createPace()
    for (const file of files) {
      const reader = this.readers.get(file) ?? this.#open(file)
      for (let more = reader.hasChanged(); more && !this.isStale; await pace()) {
        more = await reader.readSlice()
        await this.#fold(pace)
      }
    }
  }

  #open(file: string): LogReader {
    const isSubagent = this.readers.size > 0
    let subagentId: string | undefined
    const reader = new LogReader({
      agent: this.agent,
      file,
      shellTools: this.settings.shellTools,
      from: this.from,
      onEvent: (event) => {
        if (this.#isIgnored(event)) return
        if (isSubagent) {
          if (event.kind === 'facts') subagentId ??= event.facts.id
          event.subagentId ??= subagentId ?? file
        }
        this.#unfolded.push(event)
      },
      onRestart: () => {
        this.isStale = true
      },
    })
    this.readers.set(file, reader)
    return reader
  }

  #isIgnored(event: AgentEvent): boolean {
    if (event.kind === 'result') return this.#ignoredCalls.delete(event.callId)
    if (event.kind !== 'call' || !this.settings.isIgnored?.(event.call)) return false
    this.#ignoredCalls.add(event.call.id)
    return true
  }

  async #fold(pace: ReturnType<typeof createPace>): Promise<void> {
    for (const event of this.#unfolded.splice(0)) {
      const isCall = event.kind === 'call'
      if (isCall && !this.#powershell && mayNeedPowerShell(event.call))
        this.#powershell = await loadPowerShell().catch(() => undefined)
      this.insight.add(event, this.#powershell)
      if (isCall || event.kind === 'result') await pace()
    }
  }
}

/** What one session's logs tell, kept up to date by reading only what was added. */
export class SessionHistory {
  #reading: Reading | undefined
  #lastCatchUp: Promise<unknown> = Promise.resolve()

  /** With `from`, counts cover only the part that is read, and no URL is called unseen. */
  constructor(
    private readonly agent: Agent,
    private readonly settings: HistorySettings,
    private readonly from?: ReadFrom,
  ) {}

  /** `files` are the session's log, then its sub-agents'. It shares the thread, and calls may overlap. */
  catchUp(files: readonly string[]): Promise<void> {
    const caughtUp = this.#lastCatchUp.then(() => this.#read([...new Set(files)]))
    // Its own caller hears of a failure, which must not fail the next call too.
    this.#lastCatchUp = caughtUp.catch(() => {})
    return caughtUp
  }

  async #read(files: readonly string[]): Promise<void> {
    if (this.#reading?.leadsTo(files)) {
      await this.#reading.catchUp(files)
      if (!this.#reading.isStale) return
    }
    const reading = new Reading(this.agent, this.settings, this.from)
    await reading.catchUp(files)
    const [own] = reading.readers.values()
    this.#reading = own?.offset ? reading : undefined
  }

  /** Undefined where the session's log is missing or empty. */
  report(): SessionReport | undefined {
    if (!this.#reading) return undefined
    const { agent, insight, readers } = this.#reading
    const problems = [...readers.values()].flatMap((reader) => reader.problems())
    return {
      agent: agent.id,
      agentName: agent.name,
      files: [...readers.keys()],
      ...insight.report(),
      problems,
    }
  }

  /** Undefined when there is nothing to tell. */
  away(since: number, alarms: readonly RaisedAlarm[]): AwaySummary | undefined {
    return this.#reading?.insight.away(since, alarms)
  }

  lastExchange(): LastExchange | undefined {
    return this.#reading?.insight.lastExchange()
  }

  health(): Health | undefined {
    return this.#reading?.insight.health(Date.now())
  }
}
