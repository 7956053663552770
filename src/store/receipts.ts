import { join } from 'node:path'
import * as z from 'zod'
import type { Problem } from '../engine/view/snapshot.ts'
import { readJsonFile, writeJsonFile } from './json-file.ts'

const RECEIPTS_KEPT = 1000

const receiptsSchema = z.object({ sent: z.array(z.string()) })

/** Which alarms have gone out on which channel, as "phone EPISODE", so that no Beckon process repeats one. */
export class Receipts {
  readonly #file: string
  #unsaved: string[] = []

  constructor(dataFolder: string) {
    this.#file = join(dataFolder, 'sent.json')
  }

  all(): string[] {
    return [...(readJsonFile(this.#file, receiptsSchema)?.sent ?? []), ...this.#unsaved].slice(-RECEIPTS_KEPT)
  }

  add(receipts: readonly string[]): void {
    this.#unsaved = [...this.#unsaved, ...receipts].slice(-RECEIPTS_KEPT)
  }

  /** What cannot be saved still holds in this process, and is saved by a later call. */
  save(): Problem | undefined {
    const problem = this.#unsaved.length > 0 ? writeJsonFile(this.#file, { sent: this.all() }) : undefined
    if (!problem) this.#unsaved = []
    return problem
  }
}
