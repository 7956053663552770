import { setTimeout as sleep } from 'node:timers/promises'
import type { AgentRoot } from '../agents/agent.ts'
import { MINUTE } from '../engine/time.ts'
import { latestCalls } from '../history/latest-calls.ts'
import { type FoundSession, keyOf, SessionFinder } from '../sessions/session-finder.ts'
import { type AgentClues, cluesToCaller, type IncomingCall } from './caller-clues.ts'

/** A log that holds the call has just been written. One that was left open by a killed agent has not. */
const FRESH_MS = 5 * MINUTE
/** An agent's rows reach the disk a moment late: the call itself, or the result of another session's. */
const RETRY_DELAYS_MS = [50, 100, 250, 600]

const UNKNOWN =
  'Beckon cannot tell which session is calling: no log of an agent that Beckon knows matches this call, and the folder that the server was started in is no evidence. If the agent keeps its files in a folder of its own, the user can run `beckon setup` to tell the server where.'
const AMBIGUOUS =
  'Beckon cannot tell which session is calling: more than one has this same call open. Try again in a moment.'

export interface Caller {
  session: FoundSession
  /** The one that made the call, where that is known. */
  subagent?: FoundSession
  /** The session is certain. But its sub-agents are at work, and no log shows yet which of them called, if any. */
  mayBeSubagent: boolean
  /** The logs as they were at the call. */
  finder: SessionFinder
}

async function logsWithTheCall({ agent, isTheCall }: AgentClues, finder: SessionFinder) {
  if (!isTheCall) return []
  const since = Date.now() - FRESH_MS
  const found: FoundSession[] = []
  for (const log of finder.logs.filter((each) => each.root.agent === agent && each.modifiedAt >= since)) {
    const { calls, lastActivityAt } = await latestCalls(log)
    const holdsIt = calls.some(({ call, isRunning }) =>
      isTheCall(call, { isRunning: isRunning && lastActivityAt >= since }),
    )
    const identified = holdsIt && (await finder.identified(log))
    if (identified) found.push(identified)
  }
  return found
}

async function hasBusySubagent(session: FoundSession, finder: SessionFinder): Promise<boolean> {
  const [, ...subagents] = await finder.filesOf(session)
  return finder.logs.some(
    ({ file, modifiedAt }) => modifiedAt >= Date.now() - FRESH_MS && subagents.includes(file),
  )
}

/** The caller, or why there is none. */
async function follow(clues: AgentClues, finder: SessionFinder): Promise<Caller | string> {
  const logs = await logsWithTheCall(clues, finder)
  const named = logs.length === 0 && clues.id !== undefined && (await finder.withId(clues.agent, clues.id))
  if (named) logs.push(named)
  const sessions = await Promise.all(logs.map((log) => finder.sessionOf(log)))
  if (new Set(sessions.map((session) => session && keyOf(session))).size > 1) return AMBIGUOUS
  const [session] = sessions
  if (!session) return UNKNOWN
  const [only] = logs.length === 1 ? logs : []
  const subagent = only?.parentId === undefined ? undefined : only
  const isUnlogged = Boolean(named && clues.isTheCall)
  const mayBeSubagent = !only || (isUnlogged && (await hasBusySubagent(session, finder)))
  return { session, subagent, mayBeSubagent, finder }
}

/** Tells anew at each call which session made it: one server can outlive a session, or serve many. */
export class Callers {
  #finder: SessionFinder | undefined

  constructor(private readonly roots: readonly AgentRoot[]) {}

  /** Throws, with the reason, rather than guess. */
  async identify(call: IncomingCall): Promise<Caller> {
    let caller = await this.#attempt(call)
    for (const delay of RETRY_DELAYS_MS) {
      if (typeof caller !== 'string' && !caller.mayBeSubagent) break
      await sleep(delay)
      caller = await this.#attempt(call)
    }
    if (typeof caller === 'string') throw new Error(caller)
    return caller
  }

  async #attempt(call: IncomingCall): Promise<Caller | string> {
    const finder = await SessionFinder.over(this.roots, this.#finder)
    this.#finder = finder
    const clues = await cluesToCaller(
      call,
      this.roots.filter((root) => !finder.hungRoots.includes(root)),
    )
    return clues ? follow(clues, finder) : UNKNOWN
  }
}
