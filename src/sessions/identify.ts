import type { Agent } from '../agents/agent.ts'
import { isActivity } from '../engine/events/events.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { LogReader } from './log-reader.ts'

/** A file whose start shows nothing is not searched to its end. */
export const MAX_SLICES = 8
/** Most logs say whose they are in their first lines, and there can be thousands to ask. */
export const FIRST_LOOK_BYTES = 16 * 1024

export interface LogIdentity {
  file: string
  agent: Agent
  /** Absent from a log that is empty so far, or in an unknown format. */
  id?: string
  parentId?: string
  cwd?: string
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
    },
  })
  const isKnown = () => identity.id !== undefined && identity.cwd !== undefined
  let more = await reader.readSlice(FIRST_LOOK_BYTES)
  for (let slices = 0; more && !isKnown() && slices < MAX_SLICES; slices++) more = await reader.readSlice()
  return { ...identity, problems: reader.problems() }
}
