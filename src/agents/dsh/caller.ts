import type { ReadClues } from '../../mcp/caller-clues.ts'

/**
 * One server serves all of a DSH's sessions, and is told nothing about them. But a call is logged before
 * it runs, as `mcp__<server>__<tool>`, under whichever name the user gave the server.
 */
export const readClues: ReadClues = async ({ client, tool, hasArguments }) => {
  if (client !== 'dsh-mcp-client') return undefined
  return {
    isTheCall: (call, { isRunning }) =>
      isRunning &&
      call.tool.startsWith('mcp__') &&
      call.tool.endsWith(`__${tool}`) &&
      hasArguments(call.args),
  }
}
