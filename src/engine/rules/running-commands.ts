/** What the processes of a command say about whether it hangs. */
import type { ProcessEvidence, SeenCommand } from '../events/presence.ts'
import type { OpenCall, Thread } from '../state/thread.ts'
import { type Deadlines, MINUTE, SECOND } from '../time.ts'
import { commandsSince, runsCall, runsText, START_SLACK } from './match-commands.ts'
import { callEvidence, type Verdict, verdict } from './verdict.ts'

const EDITOR_PATIENCE = 30 * SECOND
const BUSY_WITHIN = 2 * MINUTE
/** An endless loop looks busy too. */
const LONGEST_POSTPONEMENT = 30 * MINUTE

/** A call is not overdue while its command still computes, reads or writes. */
export function postponeWhileBusy(
  open: OpenCall,
  overdueAt: number,
  evidence: ProcessEvidence | undefined,
): number {
  if (!evidence) return overdueAt
  const isItsOwn = (command: SeenCommand) =>
    runsCall(command, open) || (command.leadsSession && !evidence.isShared)
  const own = commandsSince(evidence, open, evidence.checkedAt).filter(isItsOwn)
  const busyAt = Math.max(...own.map((command) => command.busyAt ?? -Infinity))
  return Math.max(overdueAt, Math.min(busyAt + BUSY_WITHIN, overdueAt + LONGEST_POSTPONEMENT))
}

/** The open call that waits for this command: the one that started it, or a poll of the job that it became. */
function callWaitingFor(command: SeenCommand, { openCalls, unfinished }: Thread) {
  for (const open of openCalls.values()) {
    if (command.startedAt >= open.started.at - START_SLACK && runsCall(command, open))
      return { open, subject: open.call.subject }
    if (open.call.role !== 'poll') continue
    for (const { label, endedAt } of unfinished.jobs.values())
      if (endedAt === undefined && runsText(command, label)) return { open, subject: label }
  }
  return undefined
}

/** git has opened an editor that no keyboard leads to, as a bare `git commit` does. */
export function judgeEditor(
  thread: Thread,
  evidence: ProcessEvidence | undefined,
  deadlines: Deadlines,
): Verdict | undefined {
  for (const command of evidence?.commands ?? []) {
    const { editor, busyAt = 0, lastSeenAt } = command
    const waiting = editor && lastSeenAt === evidence?.checkedAt && callWaitingFor(command, thread)
    if (!waiting) continue
    const enteredAt = deadlines.afterAwake(Math.max(editor.startedAt, busyAt), EDITOR_PATIENCE)
    if (!deadlines.reached(enteredAt) || lastSeenAt < enteredAt) continue
    const { open, subject } = waiting
    const call = callEvidence({ ...open.call, subject })
    return verdict('tool-overdue', editor.startedAt, {
      enteredAt,
      evidence: {
        editor: editor.name,
        limitMs: EDITOR_PATIENCE,
        call,
        first: open.started,
        last: open.started,
      },
      cause: 'tool',
      mark: `editor@${editor.pid}`,
    })
  }
  return undefined
}
