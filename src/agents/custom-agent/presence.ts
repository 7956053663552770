import * as z from 'zod'
import type { Presence } from '../../engine/events/presence.ts'
import { readJsonFile } from '../../store/json-file.ts'
import type { PresenceOptions, PresenceSource } from '../agent.ts'
import { openProcesses } from '../shared/processes/local.ts'
import { ownerFileOf } from './layout.ts'

const ownerSchema = z.object({ pid: z.number(), ranAt: z.number() })

/** A session that named its `pid` is alive for as long as that process is. */
export function openPresence(options: PresenceOptions): PresenceSource {
  const processes = openProcesses(options)
  if (!processes) return { read: async () => ({ sessions: new Map() }) }
  return {
    async read(logs, now) {
      const owned = logs.flatMap(({ id, file }) => {
        const owner = readJsonFile(ownerFileOf(file), ownerSchema)
        return owner ? { id, ...owner } : []
      })
      const answers = await processes.check(owned, now)
      const sessions = owned.map(({ id, pid }, index): [string, Presence] => {
        const owner = answers[index] ?? 'unknown'
        return [id, { owner, pid: owner === 'alive' ? pid : undefined }]
      })
      return { sessions: new Map(sessions), problems: processes.problems() }
    },
  }
}
