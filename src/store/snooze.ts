import { join } from 'node:path'
import * as z from 'zod'
import type { Problem } from '../engine/view/snapshot.ts'
import { readJsonFile, writeJsonFile } from './json-file.ts'

export type SnoozeLength = '30m' | '2h' | 'tomorrow'

const MORNING_HOUR = 8

const snoozeSchema = z.object({ until: z.number().optional() })
export const snoozeFile = (dataFolder: string) => join(dataFolder, 'snooze.json')

/** `tomorrow` ends at the next 08:00 local time, so one set after midnight does not cost a working day. */
export function snoozeEnd(length: SnoozeLength, now: number): number {
  if (length !== 'tomorrow') return now + (length === '30m' ? 30 : 120) * 60_000
  const morning = new Date(now)
  if (morning.getHours() >= MORNING_HOUR) morning.setDate(morning.getDate() + 1)
  return morning.setHours(MORNING_HOUR, 0, 0, 0)
}

/** When the last snooze ends or ended. */
export const readSnooze = (dataFolder: string): number | undefined =>
  readJsonFile(snoozeFile(dataFolder), snoozeSchema)?.until

export const writeSnooze = (dataFolder: string, until: number | undefined): Problem | undefined =>
  writeJsonFile(snoozeFile(dataFolder), { until })
