import type { ReadClues } from '../../mcp/caller-clues.ts'
import { asRow, asText } from '../shared/fields.ts'

/** The server is told no session, but a call is logged before it runs: as `mcp__<server>__<tool>`, or within a script. */
export const readClues: ReadClues = async ({ client, tool, hasArguments }) => {
  if (client !== 'pi') return undefined
  return {
    isTheCall: (call, { isRunning }) =>
      isRunning &&
      (call.tool === 'codemode'
        ? (asText(asRow(call.args).code)?.includes(tool) ?? false)
        : call.tool.endsWith(`__${tool}`) && hasArguments(call.args)),
  }
}
