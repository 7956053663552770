import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import * as codex from '../agents/codex/rows.ts'
import { dshLog } from '../support/dsh-log.ts'
import * as dsh from '../support/dsh-rows.ts'
import { hookIn, inTurn, logAt, saying, silence } from './support.ts'

describe('Codex', () => {
  function session() {
    const { home, call } = hookIn()
    const log = logAt(join(home, `rollout-${codex.THREAD}.jsonl`), codex.header(), codex.ask('Fix it'))
    let calls = 0
    return async (cmd, exitCode, output, more = {}) => {
      const id = `call-${++calls}`
      log.write(codex.script(`text(await tools.exec_command(${JSON.stringify({ cmd })}))`, id))
      const line = await call({
        hook_event_name: 'PostToolUse',
        turn_id: 'turn',
        transcript_path: log.file,
        tool_name: 'Bash',
        tool_input: { command: cmd },
        tool_response: output,
        tool_use_id: `exec-${calls}`,
        ...more,
      })
      const record = JSON.stringify({ chunk_id: id, exit_code: exitCode, output })
      log.write(codex.output(codex.printed('completed', record), id))
      return line
    }
  }

  test('a command that fails again is told at once, though the payload has no exit code', async () => {
    const run = session()
    expect(await inTurn(4, () => run('npm test', 1, 'FAIL\n'))).toEqual([
      silence,
      saying(/warning.*occurred 2/),
      saying(/critical.*occurred 3.*3 identical/),
      silence,
    ])
  })

  test('the same error from another command is told once the log has it', async () => {
    const run = session()
    const lines = [await run('npm test', 1, 'FAIL'), await run('make', 1, 'FAIL'), await run('ls', 0, 'src')]
    expect(lines).toEqual([silence, silence, saying(/occurred 2/)])
  })

  test('a sub-agent is told nothing from another thread’s log', async () => {
    const run = session()
    expect(await inTurn(3, () => run('ls', 0, 'src', { agent_id: 'other' }))).toEqual([
      silence,
      silence,
      silence,
    ])
  })
})

describe.each(['writable', 'not writable'])('DSH, with a data folder that is %s', (folder) => {
  function session() {
    const { data, env, call } = hookIn()
    if (folder === 'not writable') {
      // Permissions would not stop root.
      writeFileSync(join(data, 'told'), '')
    }
    const log = dshLog(env.DSH_HOME, { compressed: true })
    log.write(dsh.prompt())
    const hook = (tool_use_id, command, tool_response) =>
      call({
        hook_event_name: 'PostToolUse',
        session_id: log.id,
        transcript_path: '',
        cwd: '/srv/shop-api',
        tool_name: 'bash',
        tool_input: { command },
        tool_use_id,
        tool_response,
      })
    async function run(id, command, output) {
      log.write(dsh.bash(id, command))
      const line = await hook(id, command, output)
      log.write(dsh.result(id, output))
      return line
    }
    return { log, hook, run }
  }

  test('finds the log by its id, and tells each level once', async () => {
    const { run } = session()
    expect(await inTurn(6, (i) => run(`c${i}`, 'npm test', 'boom\n[exit code: 1]'))).toEqual([
      silence,
      saying(/warning.*occurred 2/),
      saying(/critical.*occurred 3.*3 identical bash/),
      silence,
      saying(/critical.*5 identical/),
      silence,
    ])
  })

  test('tells an error once when parallel calls end in it', async () => {
    const { log, hook } = session()
    log.write(dsh.failed('a', 'npm test'), dsh.bash('b', 'make'), dsh.bash('c', 'sh ci.sh'))
    const failure = 'boom\n[exit code: 1]'
    const lines = await Promise.all([hook('b', 'make', failure), hook('c', 'sh ci.sh', failure)])
    expect(lines.filter(Boolean)).toEqual([saying(/occurred 2/)])
  })

  test('tells a loop at the end of a long log', async () => {
    const { log, run } = session()
    for (let i = 0; i < 1500; i++)
      log.write(dsh.call(`r${i}`, 'read', { path: `${i}` }), dsh.result(`r${i}`, `${i}`))
    expect(await inTurn(4, (i) => run(`c${i}`, 'ls', 'src'))).toEqual([
      silence,
      silence,
      saying(/3 identical/),
      silence,
    ])
  })
})
