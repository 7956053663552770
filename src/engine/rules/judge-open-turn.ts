import { MINUTE } from '../time.ts'
import { GRACE } from './judge-requests.ts'
import type { JudgeContext } from './judge-work.ts'
import { type Verdict, verdict } from './verdict.ts'

/** How long a question that does not block stays blue while the agent works on. */
const QUESTION_SHOWN = MINUTE

/** Refines `running` for an open turn: the agent may have asked something in passing, or be asleep. */
export function judgeOpenTurn(work: Verdict, { session, deadlines }: JudgeContext): Verdict {
  if (work.state !== 'running') return work
  const { openCalls, unfinished, turn } = session.main
  const sleep = [...openCalls.values()].find(({ call }) => call.sleeps && call.timeoutMs)
  const sleepMs = sleep?.call.timeoutMs ?? 0
  const { question } = unfinished
  if (question && turn && question.at >= turn.start.at && deadlines.reached(question.at + GRACE)) {
    const awaitsAnswer = sleepMs >= QUESTION_SHOWN
    if (awaitsAnswer || !deadlines.reached(deadlines.afterAwake(question.at, QUESTION_SHOWN))) {
      const call = { tool: '', subject: question.text }
      return verdict('question', question.at, {
        enteredAt: question.at + GRACE,
        evidence: { basis: 'exact', call, first: question, last: question },
        mark: `question@${question.at}`,
      })
    }
  }
  if (!sleep || sleepMs < MINUTE) return work
  const evidence = { goesOnAt: sleep.started.at + sleepMs, first: sleep.started }
  return verdict('scheduled', work.since, { evidence })
}
