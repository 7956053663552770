import { existsSync } from 'node:fs'
import type { AgentRoot, KnownLog, PresenceOptions, PresenceReport, PresenceSource } from '../agents/agent.ts'
import { learnFacts } from '../engine/state/fold.ts'
import { lastAt } from '../engine/state/thread.ts'
import { HOUR } from '../engine/time.ts'
import type { Problem, WatchedFolder } from '../engine/view/snapshot.ts'
import { FollowedLog, type LogContext } from './followed-log.ts'

/** A verdict expires after half of this. For the rest, the session is still listed among the earlier ones. */
export const RECENT = 24 * HOUR

/** File times are on the machine's clock, whichever clock the verdicts are on. */
export const recentSince = (now: number): number => Math.min(now, Date.now()) - RECENT

/** The logs that are followed under one root, and what its agent says besides them. */
export class RootState {
  readonly logs = new Map<string, FollowedLog>()
  readonly presence: PresenceSource
  report: PresenceReport = { sessions: new Map() }
  exists = false

  constructor(
    readonly root: AgentRoot,
    private readonly context: LogContext,
    options: Omit<PresenceOptions, 'root'>,
  ) {
    this.presence = root.agent.openPresence({ root, ...options })
  }

  follow(file: string): FollowedLog {
    const log = this.logs.get(file) ?? new FollowedLog(this.root, file, this.context)
    this.logs.set(file, log)
    return log
  }

  drop(file: string): void {
    if (this.logs.delete(file)) this.context.onRegroup()
  }

  async readPresence(now: number): Promise<void> {
    this.exists = existsSync(this.root.path)
    const known: KnownLog[] = []
    for (const { file, threads } of this.logs.values()) {
      const { id, parentId } = threads.own.facts
      if (id !== undefined) known.push({ id, parentId, file, lastEventAt: lastAt(threads.own) })
    }
    this.report = await this.presence.read(known, now)
    if (!this.report.facts) return
    for (const { threads } of this.logs.values()) {
      learnFacts(threads.own, this.report.facts.get(threads.own.facts.id ?? '') ?? {})
    }
  }

  problems(): Problem[] {
    const { agent, path, configured } = this.root
    const missing: Problem[] =
      configured && !this.exists ? [{ code: 'root-missing', agent: agent.id, path }] : []
    return [
      ...missing,
      ...(this.report.problems ?? []),
      ...[...this.logs.values()].flatMap((log) => log.problems()),
    ]
  }

  describe(logs: number): WatchedFolder {
    const { agent, path } = this.root
    return { agent: agent.id, agentName: agent.name, path, exists: this.exists, logs }
  }
}
