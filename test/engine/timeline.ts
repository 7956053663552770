import { shellShape } from '../../src/agents/shared/shell-calls.ts'
import { checkCall } from '../../src/engine/destructive/index.ts'
import { judge } from '../../src/engine/rules/judge.ts'
import { fold } from '../../src/engine/state/fold.ts'
import { UNKNOWN_OWNER } from '../../src/engine/state/owner.ts'
import { createThread } from '../../src/engine/state/thread.ts'

const START = Date.UTC(2026, 0, 1)

/** Times in these tests are seconds into the session. */
export const ms = (seconds) => START + Math.round(seconds * 1000)

export const prompt = { kind: 'prompt', text: 'Fix the tests' }
export const heartbeat = { kind: 'heartbeat' }
export const say = (text = 'Done.', more = {}) => ({ kind: 'text', text, ...more })
export const end = (outcome = 'completed', failure = undefined) => ({ kind: 'turn-end', outcome, failure })
export const retry = (delayMs = 0) => ({
  kind: 'retry',
  delayMs,
  failure: { kind: 'overloaded', message: 'Busy' },
})
export const ask = (id) => ({ kind: 'approval-asked', id: `ask-${id}`, callId: id })
export const allow = (id) => ({ kind: 'approval-decided', id: `ask-${id}`, allowed: true })
export const result = (callId, text = 'ok', outcome = 'ok') => ({ kind: 'result', callId, text, outcome })

export const tool = (id, role, more = {}) => ({
  kind: 'call',
  call: { id, tool: role, role, args: { id }, subject: id, ...more },
})

export const shell = (id, command, more = {}) => ({
  kind: 'call',
  call: { id, tool: 'bash', args: { command }, ...shellShape({ text: command, dialect: 'bash' }), ...more },
})

function actor(facts, sleeps) {
  const thread = createThread(facts)
  let count = 0
  const self = {
    thread,
    at(seconds, ...events) {
      for (const event of events) {
        fold(thread, { ...event, at: ms(seconds), file: 'log', offset: count++, index: 0 }, sleeps)
      }
      return self
    },
    /** One finished shell call. */
    run(seconds, command, output = 'ok', { outcome = 'ok', took = 0 } = {}) {
      const id = `call-${count}`
      return self.at(seconds, shell(id, command)).at(seconds + took, result(id, output, outcome))
    },
    fail: (seconds, command, output = 'boom') => self.run(seconds, command, output, { outcome: 'failed' }),
  }
  return self
}

/** A session that was prompted at second 0. `slept` holds `[from, to]` pairs. */
export function session(facts = {}, slept = []) {
  const sleeps = slept.map(([from, to]) => ({ from: ms(from), to: ms(to) }))
  const main = actor({ id: 'main', cwd: '/srv/app', approvals: 'logged', ...facts }, sleeps).at(0, prompt)
  const subagents = []
  const judgeAt = (seconds, { activity = undefined, illegible = false, ...input } = {}) =>
    judge(
      { main: main.thread, subagents },
      {
        now: ms(seconds),
        sleeps,
        record: UNKNOWN_OWNER,
        hasUnseenAlarm: false,
        activityOf: (thread) => (thread === main.thread ? activity : undefined),
        isIllegible: () => illegible,
        checkCall: (call, workspace) => checkCall(call, { workspace }),
        ...input,
      },
    )
  return Object.assign(main, {
    judgeAt,
    verdictAt: (...args) => judgeAt(...args).verdict,
    reasonAt: (...args) => judgeAt(...args).verdict.reason,
    subagent(id, seconds, parentId = 'main') {
      const child = actor(
        { id, parentId, title: `Task ${id}`, approvals: main.thread.facts.approvals },
        sleeps,
      )
      subagents.push(child.thread)
      return child.at(seconds, prompt)
    },
  })
}

export const alive = { record: { owner: 'alive', wasSeenAlive: true } }

export const gone = (seconds, more = {}) => ({
  record: { owner: 'gone', wasSeenAlive: true, goneAt: ms(seconds), ...more },
})

export const reports = (kind, seconds, more = {}) => ({ activity: { kind, since: ms(seconds), ...more } })
