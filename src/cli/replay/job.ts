import type { DecoderOptions } from '../../agents/agent.ts'
import { presentEvidence } from '../../engine/view/evidence.ts'
import type { Change, Problem } from '../../engine/view/snapshot.ts'
import { type ReplayChange, replaySession } from '../../replay/replay.ts'
import type { LogIdentity } from '../../sessions/identify.ts'
import { createPace } from '../../util/pace.ts'
import { toJson } from '../json-line.ts'

export interface Job {
  sessions: LogIdentity[][]
  shellTools: DecoderOptions['shellTools']
  until?: number
  json?: boolean
  /** For each session, 1 once a thread has taken it. It is shared between them. */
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

export async function playSession(job: Job, session: number, onPart: (part: Part) => void): Promise<void> {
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
  const pace = createPace()
  for (const session of job.sessions.keys()) {
    if (Atomics.exchange(job.taken, session, 1) === 0) await playSession(job, session, onPart)
    // A short session never yields, and the other thread's messages would wait behind a run of them.
    await pace()
  }
}
