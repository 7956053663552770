import type { ReadClues } from '../../mcp/caller-clues.ts'
import { byOpenCall } from '../shared/open-call-clues.ts'

/** The session id in the server's environment is not used, because a server can outlive its session. */
export const readClues: ReadClues = async (call) =>
  call.client?.startsWith('qwen-cli-mcp-client')
    ? { ...byOpenCall(call, '__'), isLoggedLate: true }
    : undefined
