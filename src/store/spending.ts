import { join } from 'node:path'
import * as z from 'zod'
import type { Problem } from '../engine/view/snapshot.ts'
import { readJsonFile, writeJsonFile } from './json-file.ts'

const spendingSchema = z.object({ day: z.string(), tokens: z.number() })
const spendingFile = (dataFolder: string) => join(dataFolder, 'sidecar-spending.json')

/** In local time. */
export function dayOf(at: number): string {
  const date = new Date(at)
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()].join('-')
}

/** The sidecar's tokens on the day of `now`, whichever process used them. */
export function tokensSpent(dataFolder: string, now: number): number {
  const stored = readJsonFile(spendingFile(dataFolder), spendingSchema)
  return stored?.day === dayOf(now) ? stored.tokens : 0
}

/** `tokens` is negative to give back what was set aside and not used. */
export function spendTokens(dataFolder: string, now: number, tokens: number): Problem | undefined {
  const total = Math.max(0, tokensSpent(dataFolder, now) + tokens)
  return writeJsonFile(spendingFile(dataFolder), { day: dayOf(now), tokens: total })
}
