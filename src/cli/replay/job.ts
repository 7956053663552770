import type { DecoderOptions } from '../../agents/agent.ts'
import { presentEvidence } from '../../engine/view/evidence.ts'
import type { Change, Problem } from '../../engine/view/snapshot.ts'
import { type ReplayChange, replaySession } from '../../replay/replay.ts'
import type { LogIdentity } from '../../sessions/identify.ts'
import { toJson } from '../json-line.ts'

export interface Job {
  sessions: LogIdentity[][]
  shellTools: DecoderOptions['shellTools']
  until?: number
  json?: boolean
  /** One number, which the threads share: how many sessions they have taken. */
  taken: Int32Array
}

/** What a session has yielded since its last part. */
export interface Part {
  session: number
  /** Lines of JSON, or changes that are yet to be worded for the terminal. */
  changes: (string | Change)[]
  bytesRead: number
  /** Only on its last part. */
  problems?: Problem[]
}

function replayJson({ at, notify, log, verdict }: ReplayChange): string {
  const { agent, id = '', file } = log
  const { state, reason, since, cause } = verdict
  const evidence = presentEvidence(verdict.evidence)
  return toJson({ at, agent: agent.id, id, state, reason, notify, since, cause, evidence, file })
}

async function playSession(job: Job, session: number, onPart: (part: Part) => void): Promise<void> {
  const changes: Part['changes'] = []
  const problems = await replaySession(job.sessions[session] ?? [], {
    shellTools: job.shellTools,
    until: job.until,
    onChange(change) {
      const { at, notify, view } = change
      changes.push(job.json ? replayJson(change) : { at, notify, session: view() })
    },
    onProgress: (bytesRead) => onPart({ session, changes: changes.splice(0), bytesRead }),
  })
  onPart({ session, changes, bytesRead: 0, problems })
}

/** Plays sessions until none is left that another thread has not taken. */
export async function playUntaken(job: Job, onPart: (part: Part) => void): Promise<void> {
  const takeNext = () => Atomics.add(job.taken, 0, 1)
  for (let session = takeNext(); session < job.sessions.length; session = takeNext())
    await playSession(job, session, onPart)
}
