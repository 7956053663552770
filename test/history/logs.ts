import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { claudeCode } from '../../src/agents/claude-code/index.ts'
import { SessionHistory } from '../../src/history/session-history.ts'
import { logsInFile } from '../../src/sessions/given-paths.ts'
import { defaultSettings } from '../../src/store/settings-schema.ts'

export const START = Date.parse('2026-03-01T10:00:00Z')

export const fixture = (name) => resolve('test/fixtures', name)

/** The logs in a recorded home, shortest path first. */
export const logsIn = (home) =>
  readdirSync(home, { recursive: true })
    .filter((path) => /^(?:projects|sessions).*\.jsonl(?:\.zstd)?$/.test(path))
    .map((path) => join(home, path))
    .sort((a, b) => a.length - b.length || a.localeCompare(b))

/** An empty or missing file counts as one of the transcripts that `transcript` makes. */
export const agentOf = async (file) => (await logsInFile(file).catch(() => []))[0]?.agent ?? claudeCode

export async function historyOf(files, from = undefined) {
  const history = new SessionHistory(await agentOf(files[0]), defaultSettings(), from)
  await history.catchUp(files)
  return history
}

/** Makes the lines of a Claude Code transcript, one a second. `more` is added to each. */
export function transcript(sessionId, more = {}, from = START) {
  let rows = 0
  const line = (type, message) => {
    const timestamp = new Date(from + 1000 * rows++).toISOString()
    const uuid = `${sessionId}-${more.agentId}-${rows}`
    const row = {
      parentUuid: null,
      type,
      message,
      uuid,
      timestamp,
      sessionId,
      cwd: '/home/ada/shop',
      version: '2.1.200',
    }
    return `${JSON.stringify({ ...row, ...more })}\n`
  }
  const assistant = (block, stop_reason) =>
    line('assistant', {
      id: `msg_${rows}`,
      role: 'assistant',
      model: 'model',
      content: [block],
      stop_reason,
      usage: { input_tokens: 10, output_tokens: 1 },
    })
  return {
    prompt: (content) => line('user', { role: 'user', content }),
    reply: (text) => assistant({ type: 'text', text }, 'end_turn'),
    run(command, output = 'ok', name = 'Bash') {
      const id = `toolu_${rows}`
      const call = assistant({ type: 'tool_use', id, name, input: { command } }, 'tool_use')
      return (
        call +
        line('user', { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: output }] })
      )
    },
  }
}

export function save(file, text, modifiedAt = START) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
  utimesSync(file, modifiedAt / 1000, modifiedAt / 1000)
  return file
}

/** A session of one finished turn, in a Claude Code home. */
export function saveSession(home, id, modifiedAt = START) {
  const log = transcript(id)
  return save(
    join(home, 'projects', 'shop', `${id}.jsonl`),
    log.prompt(`Task ${id}`) + log.reply('Done.'),
    modifiedAt,
  )
}

export function saveSubagent(home, id, modifiedAt = START) {
  const log = transcript(id, { isSidechain: true, agentId: 'a1' })
  const file = join(home, 'projects', 'shop', id, 'subagents', 'agent-a1.jsonl')
  return save(file, log.prompt('Audit') + log.run('ls'), modifiedAt)
}
