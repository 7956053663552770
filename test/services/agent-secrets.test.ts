import { execFileSync } from 'node:child_process'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { fixture, save } from '../history/logs.ts'
import { CLI } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

describe.each([
  { id: 'pi', variable: 'PI_CODING_AGENT_DIR', secrets: ['auth.json', 'mcp-auth.json', 'models.json'] },
  {
    id: 'copilot-cli',
    variable: 'COPILOT_HOME',
    secrets: ['config.json', 'mcp-config.json', 'mcp-oauth-config/server.tokens.json'],
  },
  {
    id: 'gemini-cli',
    variable: 'GEMINI_CLI_HOME',
    folder: '.gemini',
    secrets: [
      'oauth_creds.json',
      'gemini-credentials.json',
      'google_accounts.json',
      'mcp-oauth-tokens.json',
      '.env',
      'settings.json',
    ],
  },
  {
    id: 'qwen-code',
    variable: 'QWEN_HOME',
    secrets: [
      'sessions/76.json',
      'oauth_creds.json',
      'mcp-oauth-tokens.json',
      'extension-secrets-v1.json',
      '.env',
      'settings.json',
    ],
  },
])('$id', ({ id, variable, folder = '', secrets }) => {
  test.each([['status'], ['report'], ['replay', '.']])(
    '%s opens none of the files that hold keys',
    (...args) => {
      const [home, trace] = [scratchFolder(), join(scratchFolder(), 'trace')]
      cpSync(fixture(`${id}/healthy-turn-ended`), join(home, folder), { recursive: true })
      for (const name of secrets) save(join(home, folder, name), '{"key":"sk-secret"}')
      const command = ['-f', '-o', trace, '-e', 'trace=open,openat', process.execPath, CLI, ...args]
      execFileSync('strace', command, { cwd: home, env: { ...process.env, [variable]: home } })
      const opened = readFileSync(trace, 'utf8')
      expect(opened).toContain('.jsonl')
      expect(secrets.filter((name) => opened.includes(`${join(folder, name)}"`))).toEqual([])
    },
  )
})
