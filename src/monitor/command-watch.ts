import type { Presence, ProcessEvidence } from '../engine/events/presence.ts'
import { isMidTurn, type Session, type Thread } from '../engine/state/thread.ts'
import { SECOND } from '../engine/time.ts'
import { type ProcessTable, systemProcesses } from '../os/processes.ts'
import { SeenCommands } from './seen-commands.ts'

/** Most calls are over sooner, and cost no check at all. */
const FIRST_CHECK_AFTER = 2 * SECOND
/** Where approvals are known or never asked, only the slow rules need evidence. */
const SLOW_INTERVAL = 10 * SECOND
/** Where a check starts a program, as on macOS. Elsewhere every poll makes one. */
const COSTLY_INTERVAL = 2 * SECOND

interface WatchedProcess {
  seen: SeenCommands
  triedAt: number
  threadsAtWork: number
  evidence?: ProcessEvidence
}

/** Follows the child processes of the agents under one root, while they have a call open. */
export class CommandWatch {
  readonly #presenceOf: (thread: Thread) => Presence | undefined
  readonly #table: ProcessTable
  #byPid = new Map<number, WatchedProcess>()
  /** Once an agent has gone, this tells whether its command had started. */
  readonly #latest = new WeakMap<Thread, ProcessEvidence>()
  #checking?: Promise<boolean>

  constructor(presenceOf: (thread: Thread) => Presence | undefined, table = systemProcesses()) {
    this.#presenceOf = presenceOf
    this.#table = table
  }

  evidenceFor(thread: Thread, main: Thread): ProcessEvidence | undefined {
    if (this.#presenceOf(main)?.owner === 'gone') return this.#latest.get(thread)
    const evidence = this.#byPid.get(this.#pidOf(thread, main) ?? 0)?.evidence
    if (evidence) this.#latest.set(thread, evidence)
    return evidence
  }

  /** Resolves to whether there is new evidence. It may take seconds, so no alarm may wait for it. */
  check(sessions: readonly Session[], now: number): Promise<boolean> {
    const due = this.#duePids(sessions, now)
    if (due.length > 0) {
      this.#checking ??= this.#check(due, now).finally(() => {
        this.#checking = undefined
      })
    }
    return this.#checking ?? Promise.resolve(false)
  }

  #pidOf(thread: Thread, main: Thread): number | undefined {
    const {
      owner,
      pid,
      workerPid = pid,
      hidesCommands,
    } = this.#presenceOf(thread) ?? this.#presenceOf(main) ?? {}
    return owner === 'alive' && !hidesCommands ? workerPid : undefined
  }

  /** Also forgets the processes that have no turn open. */
  #duePids(sessions: readonly Session[], now: number): number[] {
    const before = this.#byPid
    this.#byPid = new Map()
    const due = new Set<number>()
    for (const { main, subagents } of sessions) {
      for (const thread of [main, ...subagents].filter(isMidTurn)) {
        const pid = this.#pidOf(thread, main)
        if (pid === undefined) continue
        const agent = before.get(pid) ?? { seen: new SeenCommands(), triedAt: -Infinity, threadsAtWork: 0 }
        const watched = this.#byPid.get(pid) ?? Object.assign(agent, { threadsAtWork: 0 })
        this.#byPid.set(pid, watched)
        const calls = [...thread.openCalls.values()].filter(({ call }) => call.role !== 'delegate')
        if (calls.length > 0 || thread.openCalls.size === 0) watched.threadsAtWork++
        const hasLongCall = calls.some(({ started }) => now - started.at >= FIRST_CHECK_AFTER)
        if (hasLongCall && Math.abs(now - watched.triedAt) >= this.#intervalFor(thread, main)) due.add(pid)
      }
    }
    return [...due]
  }

  #intervalFor(thread: Thread, main: Thread): number {
    const approvals = thread.facts.approvals ?? main.facts.approvals ?? 'unlogged'
    const activity = (this.#presenceOf(thread) ?? this.#presenceOf(main))?.activity
    const isInDoubt = activity
      ? activity.kind === 'asked' || (activity.kind === 'approval' && !activity.coversSubagents)
      : approvals === 'unlogged'
    if (!isInDoubt) return SLOW_INTERVAL
    return this.#table.trustMs > 0 ? COSTLY_INTERVAL : 0
  }

  async #check(pids: number[], now: number): Promise<boolean> {
    const running = await this.#table.withDescendants(pids)
    for (const pid of pids) {
      const watched = this.#byPid.get(pid)
      if (!watched) continue
      watched.triedAt = now
      watched.evidence = running?.some((info) => info.pid === pid)
        ? {
            checkedAt: now,
            commands: watched.seen.update(pid, running, now),
            isShared: watched.threadsAtWork > 1,
          }
        : undefined
    }
    return running !== undefined
  }
}
