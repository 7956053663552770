import type { ToolCall } from '../../engine/events/events.ts'
import { readPendingRequest } from '../../store/hook-payloads.ts'
import { RecentMap } from '../../util/recent-map.ts'
import type { DecoderOptions } from '../agent.ts'
import { toolCall } from './calls.ts'

/** The hook starts as the prompt opens, so its request can be dated a moment before the wait. */
const HEAD_START_MS = 1000

/** Joins the requests that `beckon hook` hands over to the waits that they belong to. */
export class HandedOverCalls {
  /** By session: the last request that was joined, and the start of its wait. */
  readonly #joined = new RecentMap<string, { requestAt: number; since: number }>(64)

  constructor(
    private readonly dataFolder: string,
    private readonly shellTools: DecoderOptions['shellTools'],
  ) {}

  find(sessionId: string, since: number): ToolCall | undefined {
    const request = readPendingRequest(this.dataFolder, sessionId)
    if (!request || request.at < since - HEAD_START_MS) return undefined
    const joined = this.#joined.get(sessionId)
    const wasAnswered = joined?.requestAt === request.at && joined.since !== since && request.at < since
    if (wasAnswered) return undefined

    this.#joined.set(sessionId, { requestAt: request.at, since })
    const context = { shellTools: this.shellTools, cwd: request.cwd }
    return toolCall(`hook-${request.at}`, request.tool, request.input, context)
  }
}
