// A second thread for `replay`. It is bundled alone, since it needs neither the settings nor the argument parser.

import { parentPort } from 'node:worker_threads'
import { agentById } from '../../agents/registry.ts'
import { DestructiveCheck } from '../../agents/shared/parsers.ts'
import type { LogIdentity } from '../../sessions/identify.ts'
import { type Job, type Part, playUntaken } from './job.ts'

/** An agent is named by its id, since functions cannot be sent. */
export type SentJob = Omit<Job, 'sessions'> & {
  sessions: (Omit<LogIdentity, 'agent'> & { agent: string })[][]
}

export type FromHelper = Part | 'loaded'

const send = (message: FromHelper) => parentPort?.postMessage(message)

function received({ sessions, ...job }: SentJob): Job {
  const withAgents = sessions.map((logs) =>
    logs.flatMap((log) => {
      const agent = agentById(log.agent)
      return agent ? { ...log, agent } : []
    }),
  )
  return { ...job, sessions: withAgents }
}

export async function serve(): Promise<void> {
  await new DestructiveCheck().prepare()
  send('loaded')
  parentPort?.once('message', (job: SentJob) => playUntaken(received(job), send))
}
