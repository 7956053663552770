import { join } from 'node:path'
import * as z from 'zod'
import { readJsonFile, writeJsonFile } from './json-file.ts'

const schema = z.object({ at: z.number(), episodes: z.array(z.string()) })

/** The alarms that the shortcut or `beckon go` has led to in a row, and when it last did. */
export type VisitedAlarms = z.output<typeof schema>

const fileIn = (dataFolder: string) => join(dataFolder, 'visited.json')

export const readVisitedAlarms = (dataFolder: string): VisitedAlarms | undefined =>
  readJsonFile(fileIn(dataFolder), schema)

export const writeVisitedAlarms = (dataFolder: string, visited: VisitedAlarms) =>
  writeJsonFile(fileIn(dataFolder), visited)
