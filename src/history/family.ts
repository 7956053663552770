import type { LogIdentity } from '../sessions/identify.ts'

/** A log, then those of its sub-agents and of theirs. Of two logs with one id, the first among `others` is taken. */
export function withSubagents(session: LogIdentity, others: readonly LogIdentity[]): string[] {
  const family = new Map([[session.id, session]])
  // A map's iterator also visits the entries that are added on the way.
  for (const id of family.keys()) {
    for (const log of others) {
      if (id !== undefined && log.parentId === id && !family.has(log.id)) family.set(log.id, log)
    }
  }
  return Array.from(family.values(), ({ file }) => file)
}
