import { SessionAnalysis } from '../../../src/engine/findings/index.ts'
import { settingsSchema } from '../../../src/store/settings-schema.ts'

export const START = 1_800_000_000_000

/** Feeds a session to an `SessionAnalysis`, one event a second. `as(id)` goes on as a sub-agent. */
export function session({ cwd = '/home/ada/shop', findings = {}, ...facts } = {}) {
  const insight = new SessionAnalysis(settingsSchema.parse({ findings }).findings)
  const clock = { at: START, offset: 0 }

  function actor(subagentId) {
    const script = {
      insight,
      clock,
      as: actor,
      emit(body) {
        clock.at += 1000
        insight.add({ at: clock.at, file: 'log', offset: ++clock.offset, index: 0, subagentId, ...body })
        return script
      },
      prompt: (text = 'Fix it') => script.emit({ kind: 'prompt', text }),
      say: (text, more = {}) => script.emit({ kind: 'text', text, ...more }),
      end: (outcome = 'completed', failure = undefined) =>
        script.emit({ kind: 'turn-end', outcome, failure }),
      usage: (tokens) =>
        script.emit({
          kind: 'usage',
          tokens: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...tokens },
        }),
      call: (id, call) => script.emit({ kind: 'call', call: { id, ...call } }),
      result: (callId, outcome = 'ok', text = 'ok') => script.emit({ kind: 'result', callId, outcome, text }),
      use(call, outcome = 'ok', text = 'ok') {
        const id = `call-${clock.offset}`
        return script.call(id, call).result(id, outcome, text)
      },
      run: (command, output = 'ok') => script.use(shell(command), 'ok', output),
      fail: (command, error) => script.use(shell(command), 'failed', error),
      /** Successful calls that resemble nothing. */
      work: (count) => script.times(count, () => script.use(tool(`tool-${clock.offset}`))),
      times(count, step) {
        for (let i = 0; i < count; i++) step(i)
        return script
      },
      report: () => insight.report(),
      found: (rule) => insight.report().findings.filter((finding) => finding.rule === rule),
      /** Level and count of each finding of a rule, newest first. */
      levels: (rule) => script.found(rule).map(({ level, count }) => [level, count]),
    }
    return script
  }
  return actor(undefined).emit({ kind: 'facts', facts: { id: 's1', cwd, ...facts } })
}

export const tool = (name, role = 'other', subject = '') => ({ tool: name, role, args: { subject }, subject })

export const shell = (text, args = {}) => ({
  tool: 'bash',
  role: 'shell',
  args: { command: text, ...args },
  subject: text,
  commands: [{ text, dialect: 'bash' }],
})

export const write = (path) => ({ ...tool('write', 'write', path), writes: [path] })
