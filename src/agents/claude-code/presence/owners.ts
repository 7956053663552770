import type { Owner } from '../../../engine/events/presence.ts'
import { createProcessWatch, type ProcessWatch } from '../../../os/processes.ts'
import { createPidDomainTest } from './pid-domain.ts'
import type { Status } from './status-files.ts'

/** One process's hold on one session. */
export interface Claim {
  status: Status
  owner: Owner
  /** When its file was removed, or moved on to another session. */
  leftAt?: number
  deliberateExit?: boolean
}

/** By then the session has expired. */
const REMEMBERED_MS = 24 * 3_600_000

const keyOf = ({ sessionId, process, startedAt }: Status) => `${sessionId} ${process.pid} ${startedAt}`

/** Follows the processes behind this machine's status files, and remembers those that have left. */
export class Owners {
  readonly #processes: ProcessWatch
  readonly #isOwnDomain = createPidDomainTest()
  #claims = new Map<string, Claim>()

  constructor(processes = createProcessWatch()) {
    this.#processes = processes
  }

  async check(statuses: readonly Status[], now: number): Promise<Claim[]> {
    const visible = statuses.filter(({ pidDomain }) => this.#isOwnDomain(pidDomain))
    const answers = await this.#processes.check(
      visible.map(({ process }) => process),
      now,
    )
    const claims = new Map<string, Claim>(
      statuses.map((status) => [
        keyOf(status),
        { status, owner: answers[visible.indexOf(status)] ?? 'unknown' },
      ]),
    )
    for (const [key, claim] of this.#claims) {
      if (claims.has(key) || now - (claim.leftAt ?? now) > REMEMBERED_MS) continue
      // A process removes its own file as it exits. That of a dead one is swept up by the next to start.
      const deliberateExit = claim.deliberateExit ?? claim.owner !== 'gone'
      claims.set(key, { status: claim.status, owner: 'gone', leftAt: claim.leftAt ?? now, deliberateExit })
    }
    this.#claims = claims
    return [...claims.values()]
  }
}
