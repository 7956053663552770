// The hook loads this on every permission prompt, so it uses no schema library.
import { readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { maskValues } from '../engine/view/mask-values.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { HOOK_FILES_KEPT_MS, isSafeId, namesIn, pendingRequestsFolder, pruneOldFiles } from './hook-files.ts'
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

/** What shows that a session's request has been answered: its call has ended or, with no `tool`, the turn has. */
export type Answer = Pick<PendingRequest, 'sessionId'> & Partial<Pick<PendingRequest, 'tool' | 'input'>>

/** What a call would write into a file is of no use to a verdict, and is not kept. */
const FILE_CONTENT: ReadonlySet<string> = new Set([
  'content',
  'edits',
  'new_source',
  'new_string',
  'old_string',
])
const MAX_INPUT_CHARACTERS = 256_000

const fileOf = (dataFolder: string, sessionId: string) =>
  join(pendingRequestsFolder(dataFolder), `${sessionId}.json`)

/** An argument is kept whole or not at all: the head of a command could pass for something else. */
function storable(input: PendingRequest['input']): PendingRequest['input'] {
  let room = MAX_INPUT_CHARACTERS
  const kept = Object.entries(input).filter((argument) => {
    const size = FILE_CONTENT.has(argument[0]) ? Infinity : JSON.stringify(argument).length
    if (size > room) return false
    room -= size
    return true
  })
  return maskValues(Object.fromEntries(kept))
}

/** Replaces the session's last request, and removes those of other sessions that are a day old. */
export function writePendingRequest(dataFolder: string, request: PendingRequest): Problem | undefined {
  const folder = pendingRequestsFolder(dataFolder)
  if (!isSafeId(request.sessionId)) return { code: 'cannot-save', path: folder, detail: request.sessionId }
  const { sessionId, tool, input, cwd, at } = request
  const problem = writeJsonFile(fileOf(dataFolder, sessionId), { tool, input: storable(input), cwd, at })
  if (!problem) pruneOldFiles(folder, at)
  return problem
}

/** The session's last request, which may have been answered long ago. */
export function readPendingRequest(dataFolder: string, sessionId: string): PendingRequest | undefined {
  if (!isSafeId(sessionId)) return undefined
  try {
    const { tool, input, cwd, at } = JSON.parse(readFileSync(fileOf(dataFolder, sessionId), 'utf8'))
    if (typeof tool !== 'string' || typeof at !== 'number' || typeof input !== 'object' || !input)
      return undefined
    return { sessionId, tool, input, cwd: typeof cwd === 'string' ? cwd : undefined, at }
  } catch {
    return undefined
  }
}

/** Removes the requests that `isOver` picks, and any that is a day old unless `isOver` says that it is still open. */
export function removePendingRequests(
  dataFolder: string,
  now: number,
  isOver: (request: PendingRequest) => boolean | undefined,
): void {
  for (const name of namesIn(pendingRequestsFolder(dataFolder))) {
    const request = readPendingRequest(dataFolder, basename(name, '.json'))
    if (!request || !(isOver(request) ?? now - request.at > HOOK_FILES_KEPT_MS)) continue
    try {
      rmSync(fileOf(dataFolder, request.sessionId))
    } catch {
      // Another Beckon process was quicker, or the folder is read-only and the next one tries again.
    }
  }
}

/** A call that ends beside the one that is being asked about answers nothing. */
export const answers = ({ sessionId, tool, input }: Answer, request: PendingRequest): boolean =>
  sessionId === request.sessionId &&
  (tool === undefined || (tool === request.tool && isDeepStrictEqual(storable(input ?? {}), request.input)))
