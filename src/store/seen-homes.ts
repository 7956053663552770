/** The agent folders that `beckon` commands have seen. The hook loads this file, so it uses no schema library. */

import { readFileSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import { statOf } from '../util/stat.ts'
import { isRecord } from '../util/values.ts'

const HOMES_KEPT = 50

export interface SeenHome {
  agent: string
  path: string
}

export const seenHomesFile = (dataFolder: string): string => join(dataFolder, 'homes.json')

const isSeenHome = (value: unknown): value is SeenHome =>
  isRecord(value) &&
  typeof value.agent === 'string' &&
  typeof value.path === 'string' &&
  isAbsolute(value.path)

/** Oldest first. A file that is missing or damaged holds none: the next command sees its homes again. */
export function readSeenHomes(dataFolder: string): SeenHome[] {
  const file = seenHomesFile(dataFolder)
  try {
    return statOf(file)?.isFile() ? JSON.parse(readFileSync(file, 'utf8')).homes.filter(isSeenHome) : []
  } catch {
    return []
  }
}

export async function writeSeenHomes(dataFolder: string, homes: readonly SeenHome[]): Promise<void> {
  const { writeJsonFile } = await import('./json-file.ts')
  writeJsonFile(seenHomesFile(dataFolder), { version: 1, homes: homes.slice(-HOMES_KEPT) })
}
