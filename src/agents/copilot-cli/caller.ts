import type { ReadClues } from '../../mcp/caller-clues.ts'

/**
 * A call is logged before it runs, as `<server>-<tool>`. The session id in the server's environment is not used,
 * because a server can outlive its session, as at `/clear`.
 */
export const readClues: ReadClues = async ({ client, tool, hasArguments }) => {
  if (client !== 'copilot-cli') return undefined
  return {
    isTheCall: (call, { isRunning }) =>
      isRunning && call.tool.endsWith(`-${tool}`) && hasArguments(call.args),
  }
}
