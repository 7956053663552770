import { execFileSync } from 'node:child_process'
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { fixture } from '../history/logs.ts'
import { CLI } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

test.each([['status'], ['report'], ['replay', '.']])(
  "%s opens none of the files that hold Pi's keys",
  (...args) => {
    const [home, trace] = [scratchFolder(), join(scratchFolder(), 'trace')]
    cpSync(fixture('pi/healthy-turn-ended'), home, { recursive: true })
    for (const name of ['auth.json', 'mcp-auth.json', 'models.json'])
      writeFileSync(join(home, name), '{"key":"sk-secret"}')
    const command = ['-f', '-o', trace, '-e', 'trace=open,openat', process.execPath, CLI, ...args]
    execFileSync('strace', command, { cwd: home, env: { ...process.env, PI_CODING_AGENT_DIR: home } })
    expect(readFileSync(trace, 'utf8')).toContain('.jsonl')
    expect(readFileSync(trace, 'utf8')).not.toMatch(/auth\.json|models\.json/)
  },
)
