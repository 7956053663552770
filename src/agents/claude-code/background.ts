import type { EventBody, ToolCall } from '../../engine/events/events.ts'
import { MINUTE } from '../../engine/time.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Row } from '../agent.ts'
import { asNumber, asRow, asText, tagged } from '../shared/fields.ts'
import type { Send } from '../shared/open-calls.ts'
import { restingTeammates } from './teams.ts'

const ENDED: ReadonlySet<unknown> = new Set(['completed', 'failed', 'killed', 'stopped'])
const STOP_TOOLS: ReadonlySet<string> = new Set(['KillBash', 'KillShell', 'TaskStop'])
const TASK_TOOLS: ReadonlySet<string> = new Set(['Monitor', 'Workflow'])
/** These releases never told the model that a job had ended. */
const JOBS_DO_NOT_WAKE = /^(?:1|2\.0)\./
const MONITOR_EXPIRED = /^\[Monitor (?:expired|timed out|stopped)/
/** A Monitor with no limit of its own is awaited for this long after each event. */
const LONGEST_MONITOR_MS = 30 * MINUTE
const LEFT_OVER = /\b(?:previous|earlier) (?:Claude Code )?(?:session|process|run)\b/

/** A resume reports the tasks that the earlier run left behind, and asks the model nothing. */
export const isLeftOverNotice = (text: string): boolean =>
  tagged(text, 'status') === 'stopped' || LEFT_OVER.test(tagged(text, 'summary') ?? '')

type JobStart = Extract<EventBody, { kind: 'job-start' }>

/** The jobs, sub-agents and teammates that one conversation has started. Each end is announced up to three times. */
export class Background {
  readonly #tasks = new RecentMap<string, 'job' | 'subagent' | 'ended'>(256)
  readonly #monitors = new RecentMap<string, JobStart>(64)
  /** Each teammate's id, by its name. */
  readonly #teammates = new RecentMap<string, string>(64)

  constructor(
    private readonly send: Send,
    private readonly rowTime: () => number,
  ) {}

  startSubagent(id: string, label: string, callId?: string): void {
    if (this.#tasks.get(id) === 'subagent') return
    this.#tasks.set(id, 'subagent')
    this.send({ kind: 'subagent-start', id, label, callId })
  }

  readResult(call: ToolCall, details: Row, version: string | undefined, subagentId?: string): void {
    const jobId = asText(details.backgroundTaskId ?? (TASK_TOOLS.has(call.tool) ? details.taskId : undefined))
    if (jobId) {
      this.#startJob(jobId, call, details, !JOBS_DO_NOT_WAKE.test(version ?? ''))
    } else if (details.status === 'teammate_spawned') {
      this.#addTeammate(call, details)
    } else if (call.role === 'delegate') {
      // A sub-agent in the foreground is often named only now, when it has finished.
      const id = subagentId ?? asText(details.agentId)
      if (id) this.startSubagent(id, call.subject)
      if (id && details.status !== 'async_launched') this.#end(id)
    } else if (typeof details.resumedAgentId === 'string') {
      this.startSubagent(details.resumedAgentId, '')
    } else if (call.tool === 'SendMessage') {
      if (details.success === true) this.#wakeTeammate(asRow(call.args))
    } else {
      const task = details.task ? asRow(details.task) : details
      const id = asText(task.task_id ?? task.shellId ?? task.shell_id)
      if (id && (STOP_TOOLS.has(call.tool) || ENDED.has(task.status))) this.#end(id)
    }
  }

  readNotification(text: string): void {
    for (const { name, since } of restingTeammates(text)) this.#end(this.#teammates.get(name) ?? '', since)
    const id = tagged(text, 'task-id')
    // A Monitor reports each event in the same way but with no status, and its expiry as one more event.
    const hasEnded = ENDED.has(tagged(text, 'status')) || MONITOR_EXPIRED.test(tagged(text, 'event') ?? '')
    if (!id || !hasEnded) return
    // Its start may lie in a part of the log that was skipped.
    if (!this.#tasks.get(id) && tagged(text, 'summary')?.startsWith('Agent ')) this.#tasks.set(id, 'subagent')
    this.#end(id)
  }

  /** A notification has started a turn. If it is a Monitor's, that Monitor is awaited again after the turn. */
  renewMonitor(text: string): void {
    const monitor = this.#monitors.get(tagged(text, 'task-id') ?? '')
    if (monitor) this.#announceMonitor(monitor)
  }

  endSubagents(): void {
    for (const [id, kind] of [...this.#tasks]) if (kind === 'subagent') this.#end(id)
  }

  #startJob(id: string, { tool, subject }: ToolCall, details: Row, wakes: boolean): void {
    const job: JobStart = { kind: 'job-start', id, label: asText(details.workflowName) ?? subject, wakes }
    this.#tasks.set(id, 'job')
    if (tool === 'Monitor') {
      const limitMs = details.persistent === true ? undefined : asNumber(details.timeoutMs)
      if (limitMs) job.endsBy = this.rowTime() + limitMs
      this.#monitors.set(id, job)
      this.#announceMonitor(job)
    } else {
      this.send(tool === 'Workflow' ? { ...job, runsSubagents: true } : job)
    }
  }

  #announceMonitor(monitor: JobStart): void {
    this.send({ ...monitor, endsBy: monitor.endsBy ?? this.rowTime() + LONGEST_MONITOR_MS })
  }

  #addTeammate({ subject }: ToolCall, details: Row): void {
    const id = asText(details.agentId ?? details.agent_id)
    if (!id) return
    this.#teammates.set(asText(details.name) ?? id, id)
    if (details.is_splitpane === true) this.send({ kind: 'facts', facts: { staysBusy: true } })
    this.startSubagent(id, subject)
  }

  /** Plain words set a resting teammate to work again. A request to shut down is an object. */
  #wakeTeammate({ to, recipient, type = 'message', message = '' }: Row): void {
    const name = asText(to ?? recipient) ?? ''
    const id = this.#teammates.get(name)
    if (id && type === 'message' && typeof message === 'string') this.startSubagent(id, name)
  }

  #end(id: string, endedAt?: number): void {
    const kind = this.#tasks.get(id)
    if (kind === undefined || kind === 'ended') return
    this.#tasks.set(id, 'ended')
    this.#monitors.delete(id)
    this.send(kind === 'job' ? { kind: 'job-end', id } : { kind: 'subagent-end', id, endedAt })
  }
}
