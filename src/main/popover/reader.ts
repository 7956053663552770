import { agentById } from '../../agents/registry.ts'
import type { EventLine } from '../../engine/findings/types.ts'
import type { SessionView } from '../../engine/view/snapshot.ts'
import type { SessionHistory } from '../../history/session-history.ts'
import type { Point, SessionDetails } from '../../renderer/contract.ts'
import type { Settings } from '../../store/settings-schema.ts'
import type { LastViewed } from './last-viewed.ts'

/** Reads logs for one visit. It holds only the session that is open, and its code loads on first need. */
export class Reader {
  readonly #lastViewed: LastViewed
  readonly #settings: () => Settings
  readonly #lookedAt = new Map<string, number>()
  #open: { key: string; history: SessionHistory } | undefined

  constructor(lastViewed: LastViewed, settings: () => Settings) {
    this.#lastViewed = lastViewed
    this.#settings = settings
  }

  async details({
    key,
    agent: agentId,
    host,
    files,
    startedAt,
  }: SessionView): Promise<Omit<SessionDetails, 'notes' | 'hitRate'> | undefined> {
    const agent = agentById(agentId)
    if (host || !agent) return undefined
    const { SessionHistory } = await import('../../history/session-history.ts')
    if (this.#open?.key !== key) this.#open = { key, history: new SessionHistory(agent, this.#settings()) }
    const { history } = this.#open
    const readAt = Date.now()
    await history.catchUp(files)
    const report = history.report()
    if (!report) throw new Error('The log could not be read')
    this.#lookedAt.set(key, readAt)
    const { counts, findings, spine, model } = report
    const { promptedAt = Math.min(startedAt, report.startedAt), reply } = history.lastExchange() ?? {}
    const awaySince = Math.max(promptedAt, this.#lastViewed.lastLooked(key) ?? 0)
    return {
      report: { counts, findings, spine, model },
      reply,
      awaySince,
      away: history.away(awaySince, this.#lastViewed.alarmsOf(key)),
    }
  }

  async eventsAround({ agent: agentId, host, files }: SessionView, point: Point): Promise<EventLine[]> {
    const agent = agentById(agentId)
    // Another machine's paths, or one that the page made up, must never be opened here.
    if (host || !agent || ('file' in point && !files.includes(point.file)))
      throw new Error('Not a log of this session')
    const { eventsAround, eventsAroundTime } = await import('../../history/around.ts')
    return 'file' in point
      ? eventsAround(agent, point, this.#settings())
      : eventsAroundTime(agent, files, point.at, this.#settings())
  }

  close(): void {
    this.#lastViewed.looked(this.#lookedAt)
    this.#open = undefined
  }
}
