import { agentById } from '../../agents/registry.ts'
import type { SessionView } from '../../engine/snapshot.ts'

/** Means the same in every shell, and is no option. */
const PLAIN_ID = /^\w[\w.-]*$/

/** The id comes from a log and the user will paste this into a shell, so an odd id gets no command. */
export function resumeCommand({ agent, id }: Pick<SessionView, 'agent' | 'id'>): string | undefined {
  return (PLAIN_ID.test(id) && agentById(agent)?.resumeCommand(id).join(' ')) || undefined
}
