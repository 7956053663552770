import type { Agent, AgentRoot, Row } from '../agents/agent.ts'
import { claudeCodeCaller } from '../agents/claude-code/caller.ts'
import { codexCaller } from '../agents/codex/caller.ts'
import { dshCaller } from '../agents/dsh/caller.ts'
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
  agent: Agent
  isTheCall?(call: ToolCall, state: { isRunning: boolean }): boolean
  /** A session's or sub-agent's. */
  id?: string
}

/** Undefined for a call that is not this agent's. */
export type ReadClues = (call: IncomingCall, roots: readonly AgentRoot[]) => Promise<CallerClues | undefined>

/** DSH comes last, because nothing in a call marks it as DSH's. */
const READERS: readonly ReadClues[] = [codexCaller, claudeCodeCaller, dshCaller]

export const cluesToCaller: ReadClues = async (call, roots) => {
  for (const read of READERS) {
    const clues = await read(call, roots)
    if (clues) return clues
  }
  return undefined
}
