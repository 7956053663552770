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
/** Some agents make a call at once, but log it only when the model has finished the reply that holds it. */
const REPLY_DELAYS_MS = [500, 500, 1000, 1000, 2000]
/** A log that has been quiet for longer is not waiting for the model. */
const LONGEST_REPLY_MS = 15 * MINUTE

const UNKNOWN =
  'Beckon cannot tell which session is calling: no log of an agent that Beckon knows matches this call, and the folder that the server was started in is no evidence. If the agent keeps its files in a folder of its own, the user can run `beckon setup` to tell the server where.'
const NOT_LOGGED_YET = `${UNKNOWN} Otherwise the agent's log is late: try again in a moment.`
const AMBIGUOUS =
  'Beckon cannot tell which session is calling: more than one has this same call open. Try again in a moment.'

export interface Caller {
  session: FoundSession
  /** The one that made the call, where that is known. */
  subagent?: FoundSession
  /** The session is certain. But several of its agents are at work, and the logs do not show which called. */
  mayBeSubagent: boolean
  /** No log holds the call. */
  isUnlogged: boolean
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

/** Which of a session's agents, main or sub, can have made a call that no log holds yet. */
async function agentsAtWork(session: FoundSession, finder: SessionFinder): Promise<FoundSession[]> {
  const [main, ...subagents] = await finder.filesOf(session)
  if (subagents.length === 0) return [session]
  const found: FoundSession[] = []
  for (const log of finder.logs.filter(({ file }) => file === main || subagents.includes(file))) {
    const isRecent = log.modifiedAt >= Date.now() - LONGEST_REPLY_MS
    const identified = isRecent && (await latestCalls(log)).isAtWork && (await finder.identified(log))
    if (identified) found.push(identified)
  }
  return found.length > 0 ? found : [session]
}

/** The caller, or why there is none. */
async function follow(clues: AgentClues, finder: SessionFinder): Promise<Caller | string> {
  const logs = await logsWithTheCall(clues, finder)
  const named = logs.length === 0 && clues.id !== undefined && (await finder.withId(clues.agent, clues.id))
  if (named) logs.push(...(clues.isTheCall ? await agentsAtWork(named, finder) : [named]))
  const sessions = await Promise.all(logs.map((log) => finder.sessionOf(log)))
  if (new Set(sessions.map((session) => session && keyOf(session))).size > 1) return AMBIGUOUS
  const [session] = sessions
  if (!session) return clues.isLoggedLate ? NOT_LOGGED_YET : UNKNOWN
  const [only] = logs.length === 1 ? logs : []
  const subagent = only?.parentId === undefined ? undefined : only
  return { session, subagent, mayBeSubagent: !only, isUnlogged: Boolean(named), finder }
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
    for (const delay of REPLY_DELAYS_MS) {
      const awaitsLog =
        typeof caller === 'string' ? caller === NOT_LOGGED_YET : caller.mayBeSubagent && caller.isUnlogged
      if (!awaitsLog) break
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
