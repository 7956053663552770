import { existsSync } from 'node:fs'
import type { Agent, AgentRoot } from '../agents/agent.ts'
import { HOUR } from '../engine/time.ts'
import { idStartsWith } from '../engine/view/session-id.ts'
import { sessionKey } from '../engine/view/snapshot.ts'
import { createPace } from '../util/pace.ts'
import { withSubagents } from './families.ts'
import { isAnswering } from './hanging-roots.ts'
import { identifyLog, type LogIdentity } from './identify.ts'
import type { Source } from './store.ts'
import { isNamedAfter } from './stores/files/layout.ts'

/** A sub-agent writes while its session lasts. This much is allowed on each side, for clocks and stragglers. */
const SLACK_MS = 24 * HOUR

export interface FoundLog extends Source {
  root: AgentRoot
}

type IdentifiedLog = FoundLog & LogIdentity

export type FoundSession = IdentifiedLog & { id: string }

const hasId = (log: IdentifiedLog): log is FoundSession => log.id !== undefined

export const keyOf = ({ agent, id }: FoundSession): string => sessionKey(agent.id, id)

async function listLogs(root: AgentRoot): Promise<FoundLog[] | undefined> {
  if (!(await isAnswering(root))) return undefined
  if (!existsSync(root.path)) return []
  const store = (await root.agent.loadFormat()).openStore(root, { found() {}, lost() {}, changed() {} })
  return (await store.list()).map((source) => ({ ...source, root }))
}

/** Finds sessions among the logs that were under some roots when it was made, opening as few as it can. */
export class SessionFinder {
  readonly #identities = new Map<string, IdentifiedLog>()
  readonly #pace = createPace()

  private constructor(
    /** Newest first. */
    readonly logs: readonly FoundLog[],
    /** The roots that were left out, because they do not answer. */
    readonly hungRoots: readonly AgentRoot[],
  ) {}

  /** A log that `earlier` could read, and that has not changed since, is not opened again. */
  static async over(roots: readonly AgentRoot[], earlier?: SessionFinder): Promise<SessionFinder> {
    const listed = await Promise.all(roots.map(listLogs))
    const logs = listed.flatMap((found) => found ?? []).sort((a, b) => b.modifiedAt - a.modifiedAt)
    const finder = new SessionFinder(
      logs,
      roots.filter((_, i) => !listed[i]),
    )
    if (!earlier) return finder
    for (const { file, size, modifiedAt } of finder.logs) {
      const known = earlier.#identities.get(file)
      const isReadable = known?.problems.every(({ code }) => code !== 'unreadable')
      if (isReadable && known?.size === size && known.modifiedAt === modifiedAt)
        finder.#identities.set(file, known)
    }
    return finder
  }

  /** Every session, newest first, without sub-agents. Of two copies of one, the newer. */
  async all(): Promise<FoundSession[]> {
    const sessions = new Map<string, FoundSession>()
    for (const log of this.logs) {
      const found = await this.identified(log)
      if (found && found.parentId === undefined && !sessions.has(keyOf(found)))
        sessions.set(keyOf(found), found)
    }
    return [...sessions.values()]
  }

  /** The session or sub-agent that wrote this log, if it says so. */
  async identified(log: FoundLog): Promise<FoundSession | undefined> {
    const identity = await this.#identify(log)
    return hasId(identity) ? identity : undefined
  }

  /** This agent's session or sub-agent with exactly this id. */
  async withId(agent: Agent, id: string): Promise<FoundSession | undefined> {
    for (const log of this.#namedAfter(id)) {
      const found = log.root.agent === agent ? await this.identified(log) : undefined
      if (found?.id === id) return found
    }
    return undefined
  }

  /** The session that a sub-agent works for, through any others between them. A session is its own. */
  async sessionOf(log: FoundSession): Promise<FoundSession | undefined> {
    const visited = new Set<string>()
    let current: FoundSession | undefined = log
    while (current?.parentId !== undefined) {
      if (visited.has(current.id)) return undefined
      visited.add(current.id)
      current = await this.withId(log.agent, current.parentId)
    }
    return current
  }

  /** The session with this id, else all whose id starts so. Of two copies of one, the newer. */
  async byId(prefix: string): Promise<FoundSession[]> {
    // Agents name their logs after the id, so the others are opened only if that finds nothing.
    const named = await this.#matching(prefix, this.#namedAfter(prefix))
    return named.length > 0 ? named : this.#matching(prefix, this.logs)
  }

  /** By the last write to the session's own log or to a sub-agent's. */
  async *newestFirst(): AsyncGenerator<FoundSession> {
    const seen = new Set<string>()
    for (const log of this.logs) {
      const { id, parentId } = await this.#identify(log)
      const sessionId = parentId ?? id
      if (sessionId === undefined || seen.has(sessionId)) continue
      const [session] = await this.#matching(sessionId, parentId ? this.#namedAfter(parentId) : [log])
      if (session?.id !== sessionId) continue
      seen.add(sessionId)
      yield session
    }
  }

  /** The session's log, then its sub-agents'. */
  async filesOf(session: FoundSession): Promise<string[]> {
    const from = Math.min(session.startedAt ?? 0, session.modifiedAt) - SLACK_MS
    const mayBelong = ({ root, file, modifiedAt }: FoundLog) =>
      root === session.root &&
      (file.includes(session.id) || (modifiedAt >= from && modifiedAt <= session.modifiedAt + SLACK_MS))
    const others: LogIdentity[] = []
    for (const log of this.logs.filter(mayBelong)) others.push(await this.#identify(log))
    return withSubagents(session, others)
  }

  #namedAfter(id: string): FoundLog[] {
    return this.logs.filter(({ root, file }) => isNamedAfter(file.slice(root.path.length), id))
  }

  async #matching(prefix: string, logs: readonly FoundLog[]): Promise<FoundSession[]> {
    const sessions = new Map<string, FoundSession>()
    for (const log of logs) {
      const { id, ...rest } = await this.#identify(log)
      if (!id || !idStartsWith(id, prefix) || rest.parentId !== undefined || sessions.has(id)) continue
      if (id === prefix) return [{ id, ...rest }]
      sessions.set(id, { id, ...rest })
    }
    return [...sessions.values()]
  }

  async #identify(log: FoundLog): Promise<IdentifiedLog> {
    const identity = this.#identities.get(log.file) ?? {
      ...log,
      ...(await identifyLog(log.file, log.root.agent)),
    }
    this.#identities.set(log.file, identity)
    await this.#pace()
    return identity
  }
}
