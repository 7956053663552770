import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import type { Problem } from '../engine/view/snapshot.ts'
import { codeOf, messageOf } from '../util/errors.ts'
import { readJsonFile, writeJsonFile } from './json-file.ts'

const STALE_MS = 10_000
const RECEIPTS_KEPT = 1000

const receiptsSchema = z.object({ sent: z.array(z.string()) })

/**
 * Of all Beckon processes, only the holder of this lock sends anything out. It keeps receipts, so
 * that whoever takes over from it repeats nothing.
 */
export class Sender {
  private unlock?: () => Promise<void>
  private attempt?: Promise<boolean>

  constructor(
    private readonly dataFolder: string,
    private readonly report: (problem: Problem | undefined) => void,
  ) {}

  /** Takes the lock if it is free, or if its holder has shown no sign of life for 10 s. */
  async acquire(): Promise<boolean> {
    if (this.unlock) return true
    this.attempt ??= this.tryLock().finally(() => {
      this.attempt = undefined
    })
    return this.attempt
  }

  async release(): Promise<void> {
    await this.attempt
    const { unlock } = this
    this.unlock = undefined
    // A lock that cannot be removed goes stale by itself.
    await unlock?.().catch(() => {})
  }

  receipts(): string[] {
    return readJsonFile(this.receiptsFile, receiptsSchema)?.sent ?? []
  }

  addReceipts(receipts: readonly string[]): void {
    const sent = [...this.receipts(), ...receipts].slice(-RECEIPTS_KEPT)
    this.report(writeJsonFile(this.receiptsFile, { sent }))
  }

  private get receiptsFile(): string {
    return join(this.dataFolder, 'sent.json')
  }

  private async tryLock(): Promise<boolean> {
    const { lock } = (await import('proper-lockfile')).default
    const onCompromised = () => {
      this.unlock = undefined
    }
    try {
      mkdirSync(this.dataFolder, { recursive: true, mode: 0o700 })
      this.unlock = await lock(join(this.dataFolder, 'sender'), {
        realpath: false,
        stale: STALE_MS,
        onCompromised,
      })
      this.report(undefined)
      return true
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') {
        this.report({ code: 'cannot-save', path: this.dataFolder, detail: messageOf(error) })
      }
      return false
    }
  }
}
