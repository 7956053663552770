import type { ReadClues } from '../../mcp/caller-clues.ts'

/** The server is told no session, but a call is logged before it runs, as `mcp_<server>_<tool>`. */
export const readClues: ReadClues = async ({ client, tool, hasArguments }) => {
  if (client !== 'gemini-cli-mcp-client') return undefined
  return {
    isTheCall: (call, { isRunning }) =>
      isRunning && call.tool.endsWith(`_${tool}`) && hasArguments(call.args),
  }
}
