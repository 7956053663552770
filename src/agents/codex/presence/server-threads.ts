import type { Activity } from '../../../engine/events/presence.ts'
import type { Row } from '../../agent.ts'
import { asRow, asText } from '../../shared/fields.ts'

export interface ServedThread {
  /** Absent for a status that this release does not know. */
  activity?: Activity
  /** Set for a thread that a user types into, as opposed to a sub-agent or a hidden one. */
  cwd?: string
}

interface Entry extends ServedThread {
  /** A change that is given its time at the next look. */
  next?: { kind: Activity['kind'] | undefined; foundSo: boolean }
}

function kindOf({ type, activeFlags }: Row): Activity['kind'] | undefined {
  if (type === 'idle' || type === 'systemError') return 'idle'
  if (type !== 'active' || !Array.isArray(activeFlags)) return undefined
  if (activeFlags.includes('waitingOnApproval')) return 'approval'
  if (activeFlags.includes('waitingOnUserInput')) return 'question'
  return activeFlags.length === 0 ? 'busy' : undefined
}

/** What the server has said, on one connection, of the threads that it has loaded. */
export class ServerThreads {
  private readonly entries = new Map<string, Entry>()

  has(id: string): boolean {
    return this.entries.has(id)
  }

  /** Its status is still to come. */
  add(id: string): void {
    if (!this.entries.has(id)) this.entries.set(id, {})
  }

  remove(id: string): void {
    this.entries.delete(id)
  }

  setStatus(id: string, status: Row, foundSo: boolean): void {
    const entry = this.entries.get(id)
    if (!entry) return
    const kind = kindOf(status)
    if (status.type === 'notLoaded') this.remove(id)
    else if (kind !== (entry.next ?? entry.activity)?.kind) entry.next = { kind, foundSo }
  }

  /** A status that was pushed in the meantime is newer than the one in here. */
  describe(id: string, thread: Row): void {
    const entry = this.entries.get(id)
    if (!entry) return
    if (!thread.ephemeral && !thread.parentThreadId) entry.cwd = asText(thread.cwd)
    if (!entry.next && !entry.activity) this.setStatus(id, asRow(thread.status), true)
  }

  /** Takes over from a connection that was open until now, so nothing here was merely found so. */
  continueFrom(earlier: ServerThreads): void {
    for (const [id, entry] of this.entries) {
      const before = earlier.entries.get(id)
      if (!before || !entry.next) continue
      entry.activity = before.activity
      const isSame = entry.next.kind === (before.next ?? before.activity)?.kind
      entry.next = isSame ? before.next : { kind: entry.next.kind, foundSo: false }
    }
  }

  at(now: number): ReadonlyMap<string, ServedThread> {
    for (const entry of this.entries.values()) {
      if (!entry.next) continue
      const { kind, foundSo } = entry.next
      entry.activity = kind && { kind, since: now, foundSo }
      entry.next = undefined
    }
    return this.entries
  }
}
