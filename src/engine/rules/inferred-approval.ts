/** An approval that no file shows is inferred from a missing process, or else from a timer. */
import type { ProcessEvidence, SeenCommand } from '../events/presence.ts'
import type { OpenCall, Thread } from '../state/thread.ts'
import { type Deadlines, SECOND } from '../time.ts'
import { commandsSince, runsCall } from './match-commands.ts'

/** The slowest start that was measured took 4 s, on an overloaded machine. */
const STARTS_WITHIN = 10 * SECOND

/** Whether the call's command has started since that time, which answers any approval asked before. */
export const hasStartedSince = (
  open: OpenCall,
  since: number,
  evidence: ProcessEvidence | undefined,
): boolean =>
  !open.call.mayRunWithoutProcess &&
  (evidence?.commands.some((command) => command.startedAt >= since && runsCall(command, open)) ?? false)

/** Calls run in order. One whose command has ended is passed over, as some agents log a reply's results together. */
function nextToRun(
  { openCalls, lastResultAt }: Thread,
  evidence: ProcessEvidence | undefined,
): OpenCall | undefined {
  const hasRun = (open: OpenCall) => {
    const own = evidence
      ? commandsSince(evidence, open, lastResultAt).filter((command) => runsCall(command, open))
      : []
    return (
      !open.call.mayRunWithoutProcess &&
      own.length > 0 &&
      own.every(({ lastSeenAt }) => lastSeenAt !== evidence?.checkedAt)
    )
  }
  // A script is spoken for by the calls nested in it.
  return [...openCalls.values()].find((open) => !open.hasNested && !hasRun(open))
}

/**
 * When a call that could have run since `askedAt` counts as awaiting an approval that no file shows.
 * `Infinity` means not so far. Without evidence, this is the decoder's timer.
 */
function probablyPendingAt(
  open: OpenCall,
  askedAt: number,
  evidence: ProcessEvidence | undefined,
  deadlines: Deadlines,
): number {
  const { commands, mayRunWithoutProcess, probablyPendingAfterMs = Infinity } = open.call
  if (!evidence) return deadlines.afterAwake(askedAt, probablyPendingAfterMs)
  const needsProcess = commands !== undefined && !mayRunWithoutProcess
  let quietSince = askedAt
  let isCertain = needsProcess
  for (const command of commandsSince(evidence, open, askedAt)) {
    const matches = runsCall(command, open)
    if (matches && needsProcess) return Infinity
    // An agent starts each command as a new session (setsid), but not its MCP servers or script hosts.
    if (!matches && !command.leadsSession) continue
    if (matches || (command.startedAt >= askedAt && !evidence.isShared))
      quietSince = Math.max(quietSince, command.lastSeenAt)
    // It may be this call's under another name, or belong to an earlier call or another session.
    else isCertain = false
  }
  const byTimer = deadlines.afterAwake(quietSince, probablyPendingAfterMs)
  const byProcesses = deadlines.afterAwake(quietSince, STARTS_WITHIN)
  const wasSeenMissing = isCertain && deadlines.reached(byProcesses) && evidence.checkedAt >= byProcesses
  return wasSeenMissing ? Math.min(byProcesses, byTimer) : byTimer
}

/** At the latest check, the next call was an edit that had not ended or a command that had not started. */
export function hadNotStarted(thread: Thread, evidence: ProcessEvidence | undefined): boolean {
  const open = nextToRun(thread, evidence)
  if (!open || !evidence || open.isRunning) return false
  const askedAt = Math.max(open.started.at, thread.lastResultAt)
  const { role, commands, mayRunWithoutProcess } = open.call
  const mayBeItsOwn = (command: SeenCommand) => command.leadsSession || runsCall(command, open)
  return (
    (role === 'write' || (commands !== undefined && !mayRunWithoutProcess)) &&
    evidence.checkedAt > askedAt + SECOND &&
    !commandsSince(evidence, open, askedAt).some(mayBeItsOwn)
  )
}

export function inferApproval(thread: Thread, evidence: ProcessEvidence | undefined, deadlines: Deadlines) {
  const next = nextToRun(thread, evidence)
  for (const open of thread.openCalls.values()) {
    const { call, started, isRunning, mayBeOver } = open
    if (isRunning || mayBeOver || (open !== next && !call.isParallel)) continue
    const askedAt = call.isParallel ? started.at : Math.max(started.at, thread.lastResultAt)
    const knownAt = probablyPendingAt(open, askedAt, evidence, deadlines)
    if (deadlines.reached(knownAt)) return { open, askedAt, knownAt }
  }
  return undefined
}
