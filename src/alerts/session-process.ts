import { agentById } from '../agents/registry.ts'
import type { SessionView } from '../engine/view/snapshot.ts'
import { type ProcessInfo, systemProcesses } from '../os/processes.ts'

export interface SessionProcess {
  pid: number
  running: ProcessInfo[]
  /** The app or page that shows the session, if its terminal does not. */
  link?: string
}

/** The process behind a session, if it still runs on this machine. */
export async function findSessionProcess(session: SessionView): Promise<SessionProcess | undefined> {
  const { host, owner } = session
  const agent = agentById(session.agent)
  const canSearch = owner === 'alive' && agent?.findTerminal
  if (host !== undefined || owner === 'gone' || (session.pid === undefined && !canSearch)) return undefined
  const running = (await systemProcesses().list()) ?? []
  const pid = session.pid ?? (await agent?.findTerminal?.(session, running))
  const found = running.find((info) => info.pid === pid)
  return found && { pid: found.pid, running, link: agent?.linkTo?.(found.command) }
}
