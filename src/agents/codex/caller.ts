import type { ReadClues } from '../callers.ts'
import { asText } from '../fields.ts'
import { codex } from './index.ts'

/** Each call names its thread. For a sub-agent, `sessionId` beside it is the parent's. */
export const codexCaller: ReadClues = async ({ client, meta }) => {
  const id = asText(meta.threadId) || undefined
  return id !== undefined || client === 'codex-mcp-client' ? { agent: codex, id } : undefined
}
