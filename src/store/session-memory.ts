import { join } from 'node:path'
import * as z from 'zod'
import { HOUR } from '../engine/time.ts'
import { readJsonFile, versionOf, writeJsonFile } from './json-file.ts'

const KEPT_FOR = 24 * HOUR
const SESSIONS_KEPT = 200

const rememberedSchema = z.object({
  at: z.number(),
  /** How far the log's clock was behind this machine's. */
  behindBy: z.number(),
  /** From a trouble's name to the episode under which it was announced. */
  troubles: z.record(z.string(), z.string()),
})
const fileSchema = z.object({ sessions: z.record(z.string(), rememberedSchema) })

type Sessions = z.output<typeof fileSchema>['sessions']
export type Remembered = Omit<z.output<typeof rememberedSchema>, 'at'>

/** What Beckon learned by watching a session, and could not read from its log after a restart. */
export class SessionMemory {
  readonly #file?: string
  #sessions: Sessions = {}
  #version?: string

  /** With no folder, nothing is remembered. */
  constructor(dataFolder: string | undefined) {
    this.#file = dataFolder && join(dataFolder, 'sessions.json')
  }

  recall(key: string, now: number): Remembered {
    const remembered = this.#read()[key]
    return remembered && now - remembered.at < KEPT_FOR ? remembered : { behindBy: 0, troubles: {} }
  }

  /** A failed save is not reported here: the receipts in the same folder already raise that problem. */
  note(key: string, remembered: Remembered, now: number): void {
    if (!this.#file) return
    const all = { ...this.#read(), [key]: { ...remembered, at: now } }
    const newest = Object.entries(all)
      .filter(([, { at }]) => now - at < KEPT_FOR)
      .sort(([, a], [, b]) => b.at - a.at)
    writeJsonFile(this.#file, { sessions: Object.fromEntries(newest.slice(0, SESSIONS_KEPT)) })
  }

  #read(): Sessions {
    const version = this.#file && versionOf(this.#file)
    if (this.#file && version !== this.#version)
      this.#sessions = readJsonFile(this.#file, fileSchema)?.sessions ?? {}
    this.#version = version
    return this.#sessions
  }
}
