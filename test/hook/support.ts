import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { bash, result, SESSION, user } from '../agents/claude-code/rows.ts'
import { beckon } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'
import { toLines } from '../support/zstd.ts'

/** The built hook with folders of its own. `call` returns the line for the model, if any. */
export function hookIn(settings = undefined) {
  const home = scratchFolder()
  const data = join(home, 'beckon')
  const env = { BECKON_HOME: data, DSH_HOME: join(home, 'dsh') }
  mkdirSync(data)
  if (settings) writeFileSync(join(data, 'settings.json'), JSON.stringify(settings))
  async function call(payload, ...args) {
    const { stdout, stderr, code } = await beckon(['hook', ...args], { env, input: JSON.stringify(payload) })
    expect({ stderr, code }).toEqual({ stderr: '', code: 0 })
    if (!stdout) return undefined
    const additionalContext = expect.stringMatching(/^Beckon[ -~]{20,200}$/)
    const output = JSON.parse(stdout)
    expect(output).toEqual({
      hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext },
    })
    return output.hookSpecificOutput.additionalContext
  }
  return { home, data, env, call }
}

export function logAt(file, ...first) {
  mkdirSync(dirname(file), { recursive: true })
  const write = (...rows) => appendFileSync(file, toLines(rows.flat()))
  write(...first)
  return { file, write }
}

/** A Claude Code session whose log gets each call and result only after the hook has run for them. */
export function claudeSession(settings = undefined) {
  const hook = hookIn(settings)
  const log = logAt(join(hook.home, 'projects', 'shop', `${SESSION}.jsonl`), user(0, 'Fix the tests'))
  const payload = (hook_event_name, more = {}) => ({
    hook_event_name,
    session_id: SESSION,
    transcript_path: log.file,
    ...more,
  })
  let calls = 0
  function logged(command, output = 'ok', isError = false) {
    const id = `call-${++calls}`
    log.write(bash(calls, id, command), result(calls, id, output, { isError }))
    return payload('PostToolUse', {
      tool_name: 'Bash',
      tool_input: { command },
      tool_use_id: id,
      tool_response: { stdout: output },
    })
  }
  async function run(command, { output = 'ok', error = undefined, ...more } = {}) {
    const fields = {
      tool_name: 'Bash',
      tool_input: { command },
      tool_use_id: `call-${calls + 1}`,
      tool_response: error ? undefined : { stdout: output, stderr: '' },
      error,
      ...more,
    }
    const line = await hook.call(payload(error ? 'PostToolUseFailure' : 'PostToolUse', fields))
    logged(command, error ?? output, error !== undefined)
    return line
  }
  return { ...hook, log, payload, logged, run }
}

export async function inTurn(count, step) {
  const lines = []
  for (let i = 0; i < count; i++) lines.push(await step(i))
  return lines
}

export const saying = (pattern) => expect.stringMatching(pattern)
export const silence = undefined
