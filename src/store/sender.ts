import { mkdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Problem } from '../engine/view/snapshot.ts'
import { codeOf, messageOf } from '../util/errors.ts'

const STALE_MS = 10_000

/** How long ago the lock's holder last renewed it. Negative if the clock has been set back since. */
function ageOf(lock: string): number {
  try {
    return Date.now() - statSync(`${lock}.lock`).mtimeMs
  } catch {
    return Number.POSITIVE_INFINITY
  }
}

/**
 * Chooses the one Beckon process that sends anything out. That is the tray while one runs, since only the
 * tray knows whether the user is at the machine. Otherwise it is the `watch` that holds the lock.
 */
export class Sender {
  #unlock?: () => Promise<void>
  #attempt?: Promise<boolean>

  constructor(
    private readonly dataFolder: string,
    private readonly report: (problem: Problem | undefined) => void,
    private readonly isTray = false,
  ) {}

  /** Whether this process may send. It takes the lock if that is free, or has not been renewed for 10 s. */
  async acquire(): Promise<boolean> {
    if (!this.isTray && Math.abs(ageOf(join(this.dataFolder, 'tray'))) < STALE_MS) return false
    if (this.#unlock) return true
    this.#attempt ??= this.#tryLock().finally(() => {
      this.#attempt = undefined
    })
    return this.#attempt
  }

  async release(): Promise<void> {
    await this.#attempt
    this.report(undefined)
    const unlock = this.#unlock
    this.#unlock = undefined
    // A lock that cannot be removed goes stale by itself.
    await unlock?.().catch(() => {})
  }

  async #tryLock(): Promise<boolean> {
    const { lock } = (await import('proper-lockfile')).default
    const name = join(this.dataFolder, this.isTray ? 'tray' : 'sender')
    const onCompromised = () => {
      this.#unlock = undefined
    }
    try {
      mkdirSync(this.dataFolder, { recursive: true, mode: 0o700 })
      // Only one tray runs at a time, so its lock can only be a leftover. One from the future would never go stale.
      if (this.isTray || ageOf(name) < -STALE_MS) rmSync(`${name}.lock`, { recursive: true, force: true })
      this.#unlock = await lock(name, { realpath: false, stale: STALE_MS, onCompromised })
      this.report(undefined)
    } catch (error) {
      if (codeOf(error) === 'ELOCKED') {
        this.report(undefined)
        return false
      }
      // On a full disk nobody can take the lock. An alarm that is sent twice is better than one that is lost.
      this.report({ code: 'cannot-save', path: this.dataFolder, detail: messageOf(error) })
    }
    return true
  }
}
