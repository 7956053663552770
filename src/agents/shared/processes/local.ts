import type { Problem } from '../../../engine/view/snapshot.ts'
import {
  createProcessWatch,
  type ProcessTable,
  type ProcessWatch,
  systemProcesses,
} from '../../../os/processes.ts'
import type { PresenceOptions } from '../../agent.ts'
import { type AgentProcess, type AgentProgram, findAgentProcesses } from './find.ts'

const SLOW_LISTING_MS = 5000
/** A listing that is still needed is tried again within this time, which renews its problem. */
const PROBLEM_SHOWN_MS = 11 * 60_000

/** This machine's processes, as one root's presence source asks about them. */
export interface LocalProcesses extends ProcessWatch {
  table: ProcessTable
  /** The program's processes that serve this root. It lists every process, so call it sparingly. */
  find(program: AgentProgram): Promise<AgentProcess[] | undefined>
  /** Names a listing that failed or is slow. Add it to the presence report. */
  problems(): Problem[]
}

/** Undefined for a root on another machine, and where only files may be asked. */
export function openProcesses(
  { root, sources, wake }: PresenceOptions,
  system = systemProcesses(),
): LocalProcesses | undefined {
  if (!root.local || sources !== 'all') return undefined
  let troubledFrom = Infinity
  const table: ProcessTable = {
    ...system,
    async list(pids) {
      const slowAt = performance.now() + SLOW_LISTING_MS
      troubledFrom = isTroubled() ? performance.now() : slowAt
      const running = await system.list(pids)
      troubledFrom = running && performance.now() < slowAt ? Infinity : performance.now()
      return running
    },
  }
  function isTroubled(): boolean {
    const duration = performance.now() - troubledFrom
    return duration >= 0 && duration < PROBLEM_SHOWN_MS
  }
  return {
    ...createProcessWatch(table, wake),
    table,
    find: (program) => findAgentProcesses(table, program, root),
    problems: () => (isTroubled() ? [{ code: 'process-list', path: root.path }] : []),
  }
}
