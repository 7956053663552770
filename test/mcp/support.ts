import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished } from 'vitest'
import { NOTICE } from '../../src/mcp/reply.ts'
import * as rollout from '../agents/codex/rows.ts'
import { save, transcript } from '../history/logs.ts'
import { CLI } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import { scratchFolder } from '../support/scratch.ts'
import { toLines } from '../support/zstd.ts'

/** Put together here, so that no scanner takes this file for a leak. */
export const SECRET_BODY = 'Zq7Lm4Xc9Rt2Vb8Nw5Kd3Hs6Jf1Gy0PaEuTi'
export const SECRET = `ghp_${SECRET_BODY}`

/** A throw-away home with the workspace `shop`, and a writer for each agent's logs. */
export function machine() {
  const home = scratchFolder()
  const folder = (name) => {
    mkdirSync(join(home, name), { recursive: true })
    return join(home, name)
  }
  const shop = folder('shop')
  return {
    home,
    shop,
    folder,
    /** `linesOf` gets the makers of `transcript`. */
    claude(id, linesOf, { path = `${id}.jsonl`, modifiedAt = Date.now(), ...more } = {}) {
      const lines = [linesOf(transcript(id, { cwd: shop, ...more }))].flat().join('')
      return save(join(home, '.claude/projects/any', path), lines, modifiedAt)
    },
    codex(id, rows, header = {}) {
      const file = join(home, '.codex/sessions/2026/12/01', `rollout-2026-12-01T10-00-00-${id}.jsonl`)
      return save(file, toLines([rollout.header({ id, cwd: shop, ...header }), ...rows.flat()]), Date.now())
    },
    dsh(id, rows, options = {}) {
      const log = dshLog(join(home, '.dsh'), { id, cwd: shop, compressed: true, ...options })
      log.write(...rows)
      return log
    },
    /** What Claude Code says about the process that starts the server, which is this one. */
    claudeStatus: (sessionId, more = {}) =>
      save(join(home, '.claude/sessions', `${process.pid}.json`), JSON.stringify({ sessionId, ...more })),
  }
}

/** Starts the built server in the workspace's folder, which must tell it nothing. */
export async function connect({ home, shop }, { name = 'test', meta = undefined, env = {}, ...start } = {}) {
  const client = new Client({ name, version: '1' })
  const bare = { HOME: home, USERPROFILE: home, BECKON_HOME: join(home, 'beckon'), ...env }
  const server = { command: process.execPath, args: [CLI, 'mcp'], cwd: shop, env: bare, ...start }
  await client.connect(new StdioClientTransport(server))
  onTestFinished(() => client.close())

  async function raw(tool, args = undefined, _meta = meta) {
    const { content, isError = false } = await client.callTool({ name: tool, arguments: args, _meta })
    expect(content).toHaveLength(1)
    return { text: content[0].text, isError }
  }
  async function ask(...call) {
    const [notice, json, ...rest] = (await raw(...call)).text.split('\n')
    expect([notice, ...rest]).toEqual([NOTICE])
    return JSON.parse(json)
  }
  async function refusal(...call) {
    const { text, isError } = await raw(...call)
    expect(isError, text).toBe(true)
    return text
  }
  const ids = async (...call) => (await ask(...call)).sessions.map(({ id }) => id)
  return { client, raw, ask, refusal, ids }
}

/** As the Codex thread `me`. */
export function connectAsMe(where, header = {}) {
  where.codex('me', rollout.ask('My own zebra'), header)
  return connect(where, { meta: { threadId: 'me' } })
}

export const chat =
  (prompt, reply = 'Done.') =>
  (log) => [log.prompt(prompt), log.reply(reply)]
