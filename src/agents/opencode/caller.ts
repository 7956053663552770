import type { ReadClues } from '../../mcp/caller-clues.ts'
import { asText } from '../shared/fields.ts'

/** Version 2 names the session in each call. Version 1 does not, but stores a call before it runs, as `<server>_<tool>`. */
export const readClues: ReadClues = async ({ client, meta, tool, hasArguments }) => {
  if (client !== 'opencode') return undefined
  const id = asText(meta['ai.opencode/sessionID'])
  if (id) return { id }
  return {
    isTheCall: (call, { isRunning }) =>
      isRunning && call.tool.endsWith(`_${tool}`) && hasArguments(call.args),
  }
}
