import { createHash } from 'node:crypto'
import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as z from 'zod'
import type { Note, Score } from '../engine/view/notes.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { messageOf } from '../util/errors.ts'

const MAX_FILE_BYTES = 128 * 1024
const MAX_FILES = 1000

const time = z.number().min(0).max(8.64e15)

/** Users keep these files, so a change of shape needs a new `v`, and this one must still be read. */
const lineSchema = z.object({
  v: z.literal(1),
  note: z
    .object({
      at: time,
      model: z.string(),
      now: z.string(),
      because: z.string().nullable(),
      predict: z.object({ tool: z.string(), target: z.string(), intent: z.string() }).nullable(),
      fork: z.object({ chosen: z.string(), alternative: z.string() }).nullable(),
      alignment: z.number(),
      confidence: z.number(),
      anchors: z.array(z.object({ at: time, file: z.string(), offset: z.number(), index: z.number() })),
    })
    .optional(),
  score: z.object({ at: time, hit: z.number(), baseline: z.number() }).optional(),
})

/** Oldest first. */
export interface SessionNotes {
  notes: Note[]
  scores: Score[]
}

/** A session's id comes from its log, so it never becomes part of a path. */
export const notesFile = (dataFolder: string, sessionKey: string): string =>
  join(dataFolder, 'notes', `${createHash('sha256').update(sessionKey).digest('hex').slice(0, 32)}.jsonl`)

const olderFile = (file: string) => file.replace(/\.jsonl$/, '.old.jsonl')

function readText(file: string): string {
  try {
    return new TextDecoder().decode(readFileSync(file))
  } catch {
    return ''
  }
}

function parseLine(line: string) {
  try {
    return [lineSchema.parse(JSON.parse(line))]
  } catch {
    return []
  }
}

/** A line that is torn, or of a later version, costs only itself. */
export function readNotes(file: string): SessionNotes {
  const lines = [olderFile(file), file].flatMap((part) => readText(part).split('\n').filter(Boolean))
  const records = lines.flatMap(parseLine)
  return {
    notes: records.flatMap(({ note }) => note ?? []),
    scores: records.flatMap(({ score }) => score ?? []),
  }
}

function makeRoomForFile(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const files = readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name))
  if (files.length < MAX_FILES) return
  const newestFirst = files
    .map((file) => ({ file, modifiedAt: statSync(file).mtimeMs }))
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
  for (const { file } of newestFirst.slice(MAX_FILES - 1)) rmSync(file)
}

/** No line is ever rewritten: a full file is set aside, in place of the one set aside before. */
export function appendToNotes(file: string, record: { note: Note } | { score: Score }): Problem | undefined {
  try {
    const line = `${JSON.stringify({ v: 1, ...record })}\n`
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0
    if (size + Buffer.byteLength(line) >= MAX_FILE_BYTES) renameSync(file, olderFile(file))
    const written = readText(file)
    if (!written) makeRoomForFile(dirname(file))
    const isTorn = written !== '' && !written.endsWith('\n')
    appendFileSync(file, isTorn ? `\n${line}` : line, { mode: 0o600 })
    return undefined
  } catch (error) {
    return { code: 'cannot-save', path: file, detail: messageOf(error) }
  }
}
