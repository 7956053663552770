import type { ToolCall } from '../../../engine/events/events.ts'
import { readPendingRequest, removePendingRequests } from '../../../store/hook-payloads.ts'
import { RecentMap } from '../../../util/recent-map.ts'
import type { DecoderOptions } from '../../agent.ts'
import { toolCall } from '../calls.ts'
import type { Claim } from './owners.ts'

/** The hook starts as the prompt opens, so its request can be dated a moment before the wait. */
const HEAD_START_MS = 1000

/** Joins the requests that `beckon hook` hands over to the waits that they belong to. */
export class HandedOverCalls {
  /** By session: the last request that was joined, and the start of its wait. */
  readonly #joined = new RecentMap<string, { requestAt: number; since: number; call: ToolCall }>(64)

  constructor(
    private readonly dataFolder: string,
    private readonly shellTools: DecoderOptions['shellTools'],
  ) {}

  find(sessionId: string, since: number): ToolCall | undefined {
    const request = readPendingRequest(this.dataFolder, sessionId)
    const joined = this.#joined.get(sessionId)
    // Another session's hook removes a request that is a day old, though it may still be waiting.
    if (!request) return joined?.since === since ? joined.call : undefined
    if (request.at < since - HEAD_START_MS) return undefined
    const wasAnswered = joined?.requestAt === request.at && joined.since !== since && request.at < since
    if (wasAnswered) return undefined

    const context = { shellTools: this.shellTools, cwd: request.cwd }
    const call = toolCall(`hook-${request.at}`, request.tool, request.input, context)
    this.#joined.set(sessionId, { requestAt: request.at, since, call })
    return call
  }

  /** No hook fires when the user refuses a request, so only the session's status shows that it is over. */
  removeAnswered(claims: readonly Claim[], now: number): void {
    removePendingRequests(this.dataFolder, now, ({ sessionId, at }) => {
      const claim = claims.find(({ status }) => status.sessionId === sessionId)
      if (!claim) return undefined
      if (claim.owner === 'gone') return true
      const { asksPermission, activity } = claim.status
      if (asksPermission) return false
      // Between two prompts that follow each other, the status is `busy` for a moment.
      return activity && at < activity.since && activity.since < now - HEAD_START_MS ? true : undefined
    })
  }
}
