import type { ToolCall } from '../../engine/events/events.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { Row } from '../agent.ts'
import { asRow, asText } from '../shared/fields.ts'
import type { Send } from '../shared/open-calls.ts'
import { tagged } from './user-text.ts'

const ENDED: ReadonlySet<unknown> = new Set(['completed', 'failed', 'killed', 'stopped'])
const STOP_TOOLS: ReadonlySet<string> = new Set(['KillBash', 'KillShell', 'TaskStop'])
const TASK_TOOLS: ReadonlySet<string> = new Set(['Monitor', 'Workflow'])
/** These releases never told the model that a job had ended. */
const JOBS_DO_NOT_WAKE = /^(?:1|2\.0)\./

const LEFT_OVER = /\b(?:previous|earlier) (?:Claude Code )?(?:session|process|run)\b/

/** A resume reports the tasks that the earlier run left behind, and asks the model nothing. */
export const isLeftOverNotice = (text: string): boolean =>
  tagged(text, 'status') === 'stopped' || LEFT_OVER.test(tagged(text, 'summary') ?? '')

/** The jobs and sub-agents that one conversation has started. Each end is announced up to three times. */
export class Background {
  readonly #tasks = new RecentMap<string, 'job' | 'subagent' | 'ended'>(256)

  constructor(private readonly send: Send) {}

  startSubagent(id: string, label: string, callId?: string): void {
    if (this.#tasks.get(id) === 'subagent') return
    this.#tasks.set(id, 'subagent')
    this.send({ kind: 'subagent-start', id, label, callId })
  }

  readResult(call: ToolCall, details: Row, version: string | undefined, subagentId?: string): void {
    const jobId = asText(details.backgroundTaskId ?? (TASK_TOOLS.has(call.tool) ? details.taskId : undefined))
    if (jobId) {
      this.#tasks.set(jobId, 'job')
      this.send({
        kind: 'job-start',
        id: jobId,
        label: call.subject,
        wakes: !JOBS_DO_NOT_WAKE.test(version ?? ''),
      })
    } else if (call.role === 'delegate') {
      this.#readDelegation(call, details, subagentId)
    } else if (typeof details.resumedAgentId === 'string') {
      this.startSubagent(details.resumedAgentId, '')
    } else {
      const task = details.task ? asRow(details.task) : details
      const id = asText(task.task_id ?? task.shellId ?? task.shell_id)
      if (id && (STOP_TOOLS.has(call.tool) || ENDED.has(task.status))) this.#end(id)
    }
  }

  readNotification(text: string): void {
    const id = tagged(text, 'task-id')
    // A monitor reports each event in the same way, but with no status.
    if (!id || !ENDED.has(tagged(text, 'status'))) return
    // Its start may lie in a part of the log that was skipped.
    if (!this.#tasks.get(id) && tagged(text, 'summary')?.startsWith('Agent ')) this.#tasks.set(id, 'subagent')
    this.#end(id)
  }

  endSubagents(): void {
    for (const [id, kind] of [...this.#tasks]) if (kind === 'subagent') this.#end(id)
  }

  /** A sub-agent in the foreground is often named only now, when it has finished. */
  #readDelegation(call: ToolCall, details: Row, subagentId: string | undefined): void {
    // A teammate lives on between its turns, and tells nobody when it is done.
    if (details.status === 'teammate_spawned') return
    const id = subagentId ?? asText(details.agentId)
    if (!id) return
    this.startSubagent(id, call.subject)
    if (details.status !== 'async_launched') this.#end(id)
  }

  #end(id: string): void {
    const kind = this.#tasks.get(id)
    if (kind === undefined || kind === 'ended') return
    this.#tasks.set(id, 'ended')
    this.send({ kind: kind === 'job' ? 'job-end' : 'subagent-end', id })
  }
}
