import type { Agent, AgentRoot, Row } from '../agents/agent.ts'
import { AGENTS } from '../agents/registry.ts'
import type { ToolCall } from '../engine/events/events.ts'

/** One call to Beckon's MCP server, as it arrived. */
export interface IncomingCall {
  /** The name that the client gave when it connected. */
  client: string | undefined
  /** The request's `_meta`. */
  meta: Row
  tool: string
  /** Whether arguments from a log are this call's. */
  hasArguments(logged: unknown): boolean
}

/** What tells the session that made a call. The call, where a log has it, counts before the id. */
export interface CallerClues {
  isTheCall?(call: ToolCall, state: { isRunning: boolean }): boolean
  /** A session's or sub-agent's. */
  id?: string
  /** On a busy machine, the call may reach the log only seconds after it was made. */
  isLoggedLate?: boolean
}

/** Undefined unless the call shows that it is this agent's. `roots` are this agent's only. */
export type ReadClues = (call: IncomingCall, roots: readonly AgentRoot[]) => Promise<CallerClues | undefined>

export type AgentClues = CallerClues & { agent: Agent }

/** Undefined if no agent claims the call, or more than one does. */
export async function cluesToCaller(
  call: IncomingCall,
  roots: readonly AgentRoot[],
): Promise<AgentClues | undefined> {
  const claims: AgentClues[] = []
  for (const agent of AGENTS) {
    const readClues = await agent.loadCaller?.()
    const clues = await readClues?.(
      call,
      roots.filter((root) => root.agent === agent),
    )
    if (clues) claims.push({ ...clues, agent })
  }
  return claims.length === 1 ? claims[0] : undefined
}
