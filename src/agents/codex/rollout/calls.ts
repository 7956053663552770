import type { CallOutcome, ToolCall } from '../../../engine/events/events.ts'
import { RecentMap } from '../../../util/recent-map.ts'
import type { Row } from '../../agent.ts'
import { asNumber, asRow, asText } from '../../shared/fields.ts'
import { OpenCalls, type Send } from '../../shared/open-calls.ts'
import { type CodexShape, processKey } from './call-shapes.ts'
import { type Output, readOutput } from './outputs.ts'

interface OpenCall {
  call: ToolCall
  at: number
  awaits?: string
  /** How each command, patch or MCP call within it ended, where the log says so in a row of its own. */
  steps: CallOutcome[]
}

const MAX_LABEL_LENGTH = 200
/** Typed into a command to stop it, so the exit code that follows is no failure. */
const CTRL_C = '\u0003'

/** A copy, since a slice would keep the whole of a long text alive. */
export const labelOf = (text: string): string => [...text.slice(0, MAX_LABEL_LENGTH)].join('')

function outcomeOfStep(step: Row): CallOutcome {
  if (step.status === 'declined') return 'denied'
  const result = asRow(step.result)
  const failed =
    step.status === 'failed' || step.success === false || result.Err !== undefined || asRow(result.Ok).isError
  return failed || (asNumber(step.exit_code) ?? 0) !== 0 ? 'failed' : 'ok'
}

/** A script that got something done has not failed, just as one good call ends a run of bad ones. */
function outcomeOfCall({ steps, call }: OpenCall, output: Output): CallOutcome {
  if (output.fault) return output.fault
  if (call.subject === CTRL_C) return 'ok'
  if (output.running.length > 0 || output.exitCodes.includes(0) || steps.includes('ok')) return 'ok'
  if (steps.includes('denied')) return 'denied'
  return output.exitCodes.length > 0 || steps.includes('failed') ? 'failed' : 'ok'
}

const runsScript = ({ call: { tool } }: OpenCall): boolean => tool === 'exec' || tool === 'wait'

/** Pairs calls with their outputs, and follows the commands that outlive them. */
export class Calls {
  /** Only a log that records the end of every command can tell which are still running. */
  tracksJobs = false
  private readonly open: OpenCalls<Omit<OpenCall, 'call'>>
  /** The labels of running commands and scripts. */
  private readonly running = new RecentMap<string, string>(256)
  /** Commands that ended while a call was open, whose output may yet describe them as running. */
  private readonly justEnded = new RecentMap<string, true>(256)

  constructor(
    private readonly send: Send,
    private readonly rowTime: () => number,
  ) {
    this.open = new OpenCalls(send)
  }

  start(id: string, tool: string, args: unknown, { awaits, ...shape }: CodexShape): void {
    const subject = shape.subject || (awaits && this.running.get(awaits)) || ''
    // V8 makes a new hidden class for each object that starts with a spread and then adds members.
    this.open.open({ id, tool, args, ...shape, subject }, { at: this.rowTime(), awaits, steps: [] })
  }

  /** A command, patch or MCP call has ended. Within a script it has an id of its own. */
  endStep(step: Row, startedAt: number | undefined): void {
    const process = processKey(step.process_id)
    const call = this.open.get(asText(step.call_id ?? step.id) ?? '') ?? this.callBehind(process, startedAt)
    const outcome = outcomeOfStep(step)
    if (call && step.source !== 'user_shell' && !call.steps.includes(outcome)) call.steps.push(outcome)
    if (!process) return
    if (this.open.size > 0) this.justEnded.set(process, true)
    this.endJob(process)
  }

  /** Returns the call, unless that was never read. */
  finish(id: string, raw: unknown): ToolCall | undefined {
    const open = this.open.get(id)
    if (!open) return undefined
    const { call } = open
    const output = readOutput(raw)
    const outcome = outcomeOfCall(open, output)
    // Different commands that fail without a word do not have the same error.
    this.open.close(
      id,
      outcome,
      outcome === 'failed' && output.text.trim() === '' ? call.subject : output.text,
    )
    for (const key of output.running) this.startJob(key, call.subject)
    if (this.open.size === 0 && this.justEnded.size > 0) this.justEnded.clear()
    return call
  }

  dropOpen(): void {
    this.open.clear()
  }

  dropAll(): void {
    this.open.clear()
    this.running.clear()
  }

  private callBehind(
    process: string | undefined,
    startedAt = Number.POSITIVE_INFINITY,
  ): OpenCall | undefined {
    const calls = [...this.open.values()]
    // A command that began before a script did is in the background, and none of the script's doing.
    return (
      calls.find(({ awaits }) => awaits !== undefined && awaits === process) ??
      calls.find((call) => runsScript(call) && startedAt >= call.at)
    )
  }

  private startJob(key: string, text: string): void {
    if (this.running.has(key) || this.justEnded.has(key)) return
    const label = labelOf(text)
    this.running.set(key, label)
    if (this.tracksJobs && key.startsWith('process'))
      this.send({ kind: 'job-start', id: key, label, wakes: false })
  }

  private endJob(key: string): void {
    if (this.running.delete(key) && this.tracksJobs) this.send({ kind: 'job-end', id: key })
  }
}
