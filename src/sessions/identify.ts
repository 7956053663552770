import type { Agent } from '../agents/agent.ts'
import { isActivity } from '../engine/events/events.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { LogReader } from './log-reader.ts'

const KB = 1024

/** Most logs say whose they are in their first lines, and there can be thousands to ask. None is searched to its end. */
export const SLICES_OF_START: readonly number[] = [4 * KB, 16 * KB, 128 * KB, ...Array(8).fill(512 * KB)]

export interface LogIdentity {
  file: string
  agent: Agent
  /** Absent from a log that is empty so far, or in an unknown format. */
  id?: string
  parentId?: string
  cwd?: string
  /** Where the log's start names one. */
  branch?: string
  /** The time of its first activity, where that is near the start. */
  startedAt?: number
  /** What could not be read of its start. */
  problems: Problem[]
}

/** Reads only as much of a log as tells which session it is. */
export async function identifyLog(file: string, agent: Agent): Promise<LogIdentity> {
  const identity: LogIdentity = { file, agent, problems: [] }
  const reader = new LogReader({
    agent,
    file,
    shellTools: [],
    onEvent(event) {
      if (event.subagentId !== undefined) return
      if (isActivity(event)) identity.startedAt ??= event.at
      if (event.kind !== 'facts') return
      identity.id ??= event.facts.id
      identity.parentId ??= event.facts.parentId
      identity.cwd ??= event.facts.cwd
      identity.branch ??= event.facts.branch
    },
  })
  for (const bytes of SLICES_OF_START) {
    if (!(await reader.readSlice(bytes))) break
    const { id, cwd, startedAt } = identity
    if (id !== undefined && cwd !== undefined && (startedAt !== undefined || bytes > 4 * KB)) break
  }
  return { ...identity, problems: reader.problems() }
}
