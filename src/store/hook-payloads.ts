// The hook loads this on every permission prompt, so it uses no schema library.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Problem } from '../engine/view/snapshot.ts'
import { pruneOldFiles } from './hook-files.ts'
import { writeJsonFile } from './json-file.ts'

/** A call that an agent is asking its user to approve. */
export interface PendingRequest {
  sessionId: string
  tool: string
  input: Record<string, unknown>
  /** Where a command would run. */
  cwd?: string
  /** When the hook was started, in epoch ms. */
  at: number
}

/** The id becomes a file's name. */
const SAFE_ID = /^[\w-]{1,128}$/
/** What a call would write into a file is of no use to a verdict, and is not kept. */
const FILE_CONTENT: ReadonlySet<string> = new Set([
  'content',
  'edits',
  'new_source',
  'new_string',
  'old_string',
])
const MAX_INPUT_CHARACTERS = 256_000

export const pendingRequestsFolder = (dataFolder: string): string => join(dataFolder, 'pending')

const fileOf = (dataFolder: string, sessionId: string) =>
  join(pendingRequestsFolder(dataFolder), `${sessionId}.json`)

/** An argument is kept whole or not at all: the head of a command could pass for something else. */
function trimmed(input: PendingRequest['input']): PendingRequest['input'] {
  let room = MAX_INPUT_CHARACTERS
  const kept = Object.entries(input).filter((argument) => {
    const size = FILE_CONTENT.has(argument[0]) ? Infinity : JSON.stringify(argument).length
    if (size > room) return false
    room -= size
    return true
  })
  return Object.fromEntries(kept)
}

/** Replaces the session's last request, and removes those of other sessions that are a day old. */
export function writePendingRequest(dataFolder: string, request: PendingRequest): Problem | undefined {
  const folder = pendingRequestsFolder(dataFolder)
  if (!SAFE_ID.test(request.sessionId))
    return { code: 'cannot-save', path: folder, detail: request.sessionId }
  const { sessionId, tool, input, cwd, at } = request
  const problem = writeJsonFile(fileOf(dataFolder, sessionId), { tool, input: trimmed(input), cwd, at })
  if (!problem) pruneOldFiles(folder, at)
  return problem
}

/** The session's last request, which may have been answered long ago. */
export function readPendingRequest(dataFolder: string, sessionId: string): PendingRequest | undefined {
  if (!SAFE_ID.test(sessionId)) return undefined
  try {
    const { tool, input, cwd, at } = JSON.parse(readFileSync(fileOf(dataFolder, sessionId), 'utf8'))
    if (typeof tool !== 'string' || typeof at !== 'number' || typeof input !== 'object' || !input)
      return undefined
    return { sessionId, tool, input, cwd: typeof cwd === 'string' ? cwd : undefined, at }
  } catch {
    return undefined
  }
}
