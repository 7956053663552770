import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { ToolCall } from '../../../engine/events/events.ts'
import { capturePane, type PaneAddress, paneOf } from '../../../os/panes/tmux.ts'
import { readSmallFile } from '../../../os/small-file.ts'
import { BackgroundTask } from '../../../util/background-task.ts'
import type { PresenceOptions } from '../../agent.ts'
import { asRow, asText, parseJson } from '../../shared/fields.ts'
import type { LocalProcesses } from '../../shared/processes/local.ts'
import { toolCall } from '../calls.ts'
import type { Claim } from './owners.ts'
import { commandInDialog } from './permission-dialog.ts'
import type { Status } from './status-files.ts'

/** The job's file and the status file are written within a moment of each other, in either order. */
const WRITE_SKEW_MS = 1000
/** Until then, the screen may still show the dialog before this one. */
const DRAWN_WITHIN_MS = 250
/** One dialog can follow another with no change of status. */
const CAPTURE_INTERVAL_MS = 3000

/** One wait for a permission, in a process on this machine. */
interface Wait {
  pid: number
  since: number
  /** `null` once it is known not to be in tmux. */
  pane?: PaneAddress | null
  capturedAt: number
  command?: string
}

const keyOf = ({ process, activity }: Status) => `${process.pid} ${activity?.since}`

/** Finds the pending command that Claude Code keeps out of its transcript: in a background job's file, or on screen. */
export class WithheldCalls {
  readonly #options: PresenceOptions
  readonly #processes: LocalProcesses | undefined
  readonly #capturing: BackgroundTask
  #waits = new Map<string, Wait>()

  constructor(options: PresenceOptions, processes: LocalProcesses | undefined) {
    this.#options = options
    this.#processes = processes
    this.#capturing = new BackgroundTask(options.wake)
  }

  /** Reads the tmux panes of the sessions that wait for a permission, and of no others. */
  async readPanes(claims: readonly Claim[], now: number): Promise<void> {
    const before = this.#waits
    this.#waits = new Map()
    for (const { status, owner } of claims) {
      if (owner !== 'alive' || !status.asksPermission || !status.activity) continue
      const wait = { pid: status.process.pid, since: status.activity.since, capturedAt: -Infinity }
      this.#waits.set(keyOf(status), before.get(keyOf(status)) ?? wait)
    }
    const due = [...this.#waits.values()].filter(
      ({ pane, capturedAt }) => pane !== null && Math.abs(now - capturedAt) >= CAPTURE_INTERVAL_MS,
    )
    await this.#capturing.run(async () => {
      await Promise.all(due.map((wait) => this.#capture(wait, now)))
    })
  }

  find(status: Status): ToolCall | undefined {
    const command = this.#commandOfJob(status) ?? this.#waits.get(keyOf(status))?.command
    if (command === undefined) return undefined
    const { shellTools } = this.#options.settings
    return toolCall(`withheld-${status.activity?.since}`, 'Bash', { command }, { shellTools })
  }

  async #capture(wait: Wait, now: number): Promise<void> {
    wait.pane ??= (this.#processes && (await paneOf(wait.pid, this.#processes.table))) ?? null
    if (!wait.pane) return
    if (now - wait.since < DRAWN_WITHIN_MS) await delay(DRAWN_WITHIN_MS)
    wait.command = commandInDialog((await capturePane(wait.pane)) ?? '')
    wait.capturedAt = now
  }

  #commandOfJob({ jobId, sessionId, activity }: Status): string | undefined {
    if (jobId === undefined || !activity) return undefined
    const job = asRow(parseJson(readSmallFile(join(this.#options.root.path, 'jobs', jobId, 'state.json'))))
    const isCurrent = Date.parse(asText(job.updatedAt) ?? '') >= activity.since - WRITE_SKEW_MS
    if (job.sessionId !== sessionId || job.tempo !== 'blocked' || !isCurrent) return undefined
    const command = /^approve Bash: (.+)$/.exec(asText(job.needs) ?? '')?.[1]
    // The file has the command on one line, cut short if it is long. A here-document's text would read as arguments.
    return command === undefined || /…$|<</.test(command) ? undefined : command
  }
}
