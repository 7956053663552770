import { open } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { readSmallFile } from '../../os/small-file.ts'
import type { SessionFormat, SideFacts } from '../../sessions/store.ts'
import { DocumentCursor } from '../../sessions/stores/document/cursor.ts'
import { jsonlFormat } from '../../sessions/stores/files/format.ts'
import { factsFromFiles } from '../shared/side-facts.ts'
import { ChatDecoder, isHeader } from './decoder.ts'
import { layout } from './layout.ts'

const DOCUMENT_START = /^\s*\{\s*"sessionId":\s*"[^"]*",\s*"projectHash":/
const START_BYTES = 512

const isDocument = (file: string): boolean => file.endsWith('.json')

async function startsAsSession(path: string): Promise<boolean> {
  const file = await open(path)
  const { buffer } = await file.read(Buffer.alloc(START_BYTES)).finally(() => file.close())
  return DOCUMENT_START.test(buffer.toString())
}

/** A log has only a hash of its project's path. The path is in `.project_root`, beside the `chats` folder. */
function projectFolderOf(log: string): SideFacts | undefined {
  const chats = [dirname(log), dirname(dirname(log))].find((folder) => basename(folder) === 'chats')
  if (chats === undefined) return undefined
  const file = join(dirname(chats), '.project_root')
  return factsFromFiles([file], () => ({ cwd: readSmallFile(file).trim() || undefined }))
}

const lines = jsonlFormat({
  layout,
  recognises: isHeader,
  createDecoder: (options) => new ChatDecoder(options),
  openSideFacts: projectFolderOf,
})

export const format: SessionFormat = {
  ...lines,
  openCursor: (file, sink, from) =>
    isDocument(file) ? new DocumentCursor(file, 'messages', sink) : lines.openCursor(file, sink, from),
  sourcesIn: async (path, firstRows) =>
    isDocument(path) && (await startsAsSession(path)) ? [path] : lines.sourcesIn(path, firstRows),
}
