import type { ReadClues } from '../../mcp/caller-clues.ts'
import { asText } from '../shared/fields.ts'

/** Each call names its thread. For a sub-agent, `sessionId` beside it is the parent's. */
export const readClues: ReadClues = async ({ client, meta }) => {
  const id = asText(meta.threadId) || undefined
  return id !== undefined || client === 'codex-mcp-client' ? { id } : undefined
}
