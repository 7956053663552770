import type { ReadClues } from '../../mcp/caller-clues.ts'
import { byOpenCall } from '../shared/open-call-clues.ts'

/** A call is logged as `mcp_<server>_<tool>`. */
export const readClues: ReadClues = async (call) =>
  call.client === 'gemini-cli-mcp-client' ? byOpenCall(call, '_') : undefined
