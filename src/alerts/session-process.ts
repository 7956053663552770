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
export async function findSessionProcess({
  agent,
  host,
  owner,
  pid,
}: SessionView): Promise<SessionProcess | undefined> {
  if (host !== undefined || owner === 'gone' || pid === undefined) return undefined
  const running = (await systemProcesses().list()) ?? []
  const command = running.find((info) => info.pid === pid)?.command
  return command && { pid, running, link: agentById(agent)?.linkTo?.(command) }
}
