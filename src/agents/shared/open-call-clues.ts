import type { CallerClues, IncomingCall } from '../../mcp/caller-clues.ts'

/**
 * For an agent that names no session in an MCP call, but logs the call before it runs.
 * `separator` stands between the server's name, which is the user's choice, and the tool's.
 */
export const byOpenCall = ({ tool, hasArguments }: IncomingCall, separator: string): CallerClues => ({
  isTheCall: (call, { isRunning }) =>
    isRunning && call.tool.endsWith(separator + tool) && hasArguments(call.args),
})
