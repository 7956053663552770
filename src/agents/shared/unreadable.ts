import { getSystemErrorMap } from 'node:util'
import type { Problem } from '../../engine/view/snapshot.ts'
import { NoWebAssemblyError } from '../../util/web-assembly.ts'
import type { Agent } from '../agent.ts'

/** The system's words for an error, without the call and path that Node adds to them. */
export function systemMessage(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || message
}

export const unreadable = (agent: Agent, path: string, error: unknown): Problem => ({
  code: error instanceof NoWebAssemblyError ? 'compressed-unreadable' : 'unreadable',
  agent: agent.id,
  path,
  detail: systemMessage(error),
})
