import { join } from 'node:path'
import * as z from 'zod'
import { readJsonFile, writeJsonFile } from './json-file.ts'

const shownSchema = z.object({ shown: z.record(z.string(), z.string()) })
const shownFile = (dataFolder: string) => join(dataFolder, 'shown.json')

/** By a desktop notification's id, the daemon that shows it, or `closed` if the user has closed it. */
export const readShown = (dataFolder: string): Map<string, string> =>
  new Map(Object.entries(readJsonFile(shownFile(dataFolder), shownSchema)?.shown ?? {}))

/** If this cannot be saved, a notification is only shown once more after a restart. */
export const writeShown = (dataFolder: string, shown: ReadonlyMap<string, string>): void =>
  void writeJsonFile(shownFile(dataFolder), { shown: Object.fromEntries(shown) })
