import { lastAt, type Thread } from '../engine/state/thread.ts'
import { SECOND } from '../engine/time.ts'
import type { Checkout } from '../engine/view/view.ts'
import { findRepository, type Head, type Repository, readHead } from '../os/git-checkout.ts'

const REREAD_AFTER = 2 * SECOND

/** The repository and branch that one session works in. A quiet session causes no read. */
export class CheckoutTracker {
  #cwd?: string
  #repository?: Repository
  #head?: Head
  #readAt = Number.NEGATIVE_INFINITY
  #readUpTo?: number

  checkoutOf(main: Thread, now: number): Checkout {
    this.#catchUp(main, now)
    const head = this.#head
    // Some agents log the branch only at the start, so git knows better after a switch during the session.
    const wasSwitched = head && head.switchedAt > (main.startedAt ?? 0) && head.switchedAt <= lastAt(main)
    const branch = wasSwitched ? head.branch : (main.facts.branch ?? head?.branch)
    return { repository: this.#repository?.folder, branch }
  }

  #catchUp(main: Thread, now: number): void {
    const { cwd = '' } = main.facts
    const isDue = lastAt(main) !== this.#readUpTo && Math.abs(now - this.#readAt) >= REREAD_AFTER
    if (cwd === this.#cwd && !isDue) return
    if (cwd !== this.#cwd || !this.#repository) this.#repository = findRepository(cwd)
    this.#head =
      (this.#repository && readHead(this.#repository)) ?? (cwd === this.#cwd ? this.#head : undefined)
    this.#cwd = cwd
    this.#readAt = now
    this.#readUpTo = lastAt(main)
  }
}
