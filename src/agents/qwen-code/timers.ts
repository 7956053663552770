import type { ToolCall } from '../../engine/events/events.ts'
import { DAY } from '../../engine/time.ts'
import { RecentMap } from '../../util/recent-map.ts'
import { asRow, asText } from '../shared/fields.ts'
import { nextMatch, TIMERS_KEPT, Timers } from '../shared/timers.ts'

const JOB_SET = /^Scheduled (recurring job|one-shot task) (\S+) \(/
const JOB_EXPIRES = /Auto-expires after ([\d.]+) day/
const WAKE_UP_SET = /^Scheduled loop wakeup (\S+)\.\n(?:.*\n)?Scheduled for: (\S+)/
/** A tick's label holds this much of its job's prompt. */
const LABEL_LENGTH = 40

/** The labels that a job's ticks may have. A `/loop` with no task has a marker for a prompt. */
const labelsOf = (prompt: string): string[] => [
  `Cron: ${prompt.slice(0, LABEL_LENGTH)}`,
  ...(prompt.startsWith('<<autonomous-loop') ? ['Cron: Autonomous loop tick'] : []),
]

/**
 * One session's wake-up and cron jobs. Each time is only an estimate: Qwen Code does not log by how much it
 * delays a job, nor that it has dropped its timers at an exit.
 */
export class SessionTimers extends Timers {
  protected override readonly endsWithProcess = true
  readonly #labels = new RecentMap<string, string[]>(TIMERS_KEPT)
  #wakeUpId = ''

  readResult({ tool, args }: ToolCall, text: string, at: number): void {
    const { id, cron, prompt } = asRow(args)
    if (tool === 'cron_create') this.#createJob(asText(cron) ?? '', asText(prompt) ?? '', text, at)
    else if (tool === 'cron_delete') this.end(asText(id) ?? '')
    else if (tool === 'loop_wakeup') this.#setWakeUp(text)
  }

  /** A tick names no id. Of two jobs with one label, the older may have gone with an earlier process. */
  readTick(label: string, at: number): void {
    const isNamed = (id: string) => this.#labels.get(id)?.includes(label)
    const id = label.startsWith('Loop: ')
      ? this.#wakeUpId
      : (this.dueBy(at).findLast(isNamed) ?? [...this.pending.keys()].findLast(isNamed))
    if (id) this.fire(id, at)
  }

  endWakeUp(): void {
    this.end(this.#wakeUpId)
  }

  #createJob(cron: string, prompt: string, text: string, at: number): void {
    const [, kind, id] = JOB_SET.exec(text) ?? []
    if (!id) return
    const until = at + Number(JOB_EXPIRES.exec(text)?.[1] ?? Infinity) * DAY
    const repeat = kind === 'recurring job' ? { cron, offsetMs: 0, until } : undefined
    this.#labels.set(id, labelsOf(prompt.trim()))
    this.set(id, { dueAt: nextMatch(cron, at) ?? 0, repeat, isEstimate: true })
  }

  /** A new wake-up replaces the last. */
  #setWakeUp(text: string): void {
    const [, id = '', time = ''] = WAKE_UP_SET.exec(text) ?? []
    this.endWakeUp()
    this.#wakeUpId = id
    this.set(id, { dueAt: Date.parse(time), isEstimate: true })
  }
}
