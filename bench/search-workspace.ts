/** Writes one workspace's Claude Code and Codex logs, with the proportions of real ones. */
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'

const SESSION_BYTES = 2_000_000
const VOCABULARY = 30_000
const CALLS_PER_TURN = 8
const COMMON = 'the to and a is in of that for it i with this not now will on be file test are you can'.split(
  ' ',
)

type Row = object

/** The same text on every run. Words follow Zipf's law, as in any language. */
class Writer {
  proseCharacters = 0
  #state = 1

  random(): number {
    this.#state = (this.#state * 48_271) % 2_147_483_647
    return this.#state / 2_147_483_647
  }

  /** One message in ten is Chinese. */
  prose(meanLength: number): string {
    const isChinese = this.random() < 0.1
    const length = meanLength * (0.2 + 1.6 * this.random()) * (isChinese ? 0.4 : 1)
    let text = ''
    while (text.length < length) {
      const rank = Math.floor(VOCABULARY ** this.random()) - 1
      text += isChinese ? chineseWord(rank) : `${word(rank)} `
      if (this.random() < 0.1) text += isChinese ? '。' : '.\n'
    }
    this.proseCharacters += text.length
    return text
  }

  output(): string {
    const line = (i: number) =>
      `${i}\t  const ${word(i + 30)} = await load("src/${word(i + 99)}.ts", { retries: 3 })\n`
    return Array.from({ length: Math.ceil(200 * this.random() ** 2) }, (_, i) => line(i)).join('')
  }
}

const WORDS = Array.from({ length: VOCABULARY }, (_, rank) =>
  ((rank * 2_654_435_761) % 26 ** (4 + (rank % 5)))
    .toString(26)
    .replace(/\d/g, (digit) => 'qrstuvwxyz'.charAt(Number(digit))),
)

export const word = (rank: number): string => COMMON[rank] ?? WORDS[rank] ?? ''

export const chineseWord = (rank: number): string =>
  String.fromCodePoint(0x4e00 + (rank % 2500), 0x4e00 + ((rank * 7) % 1801))

function claudeTurn(writer: Writer, common: Row, timestamp: string): Row[] {
  const row = (type: string, message: Row, more: Row = {}) => {
    const uuid = `${writer.random()}`
    return { parentUuid: uuid, isSidechain: false, ...common, type, message, uuid, timestamp, ...more }
  }
  const usage = {
    input_tokens: 4,
    cache_creation_input_tokens: 900,
    cache_read_input_tokens: 60_000,
    output_tokens: 200,
  }
  const reply = (block: Row, stop_reason: string) =>
    row('assistant', {
      id: `msg_${writer.random()}`,
      role: 'assistant',
      model: 'model',
      content: [block],
      stop_reason,
      usage,
    })
  const step = (i: number) => {
    const id = `toolu_${writer.random()}`
    const stdout = writer.output()
    return [
      ...(i % 2 ? [] : [reply({ type: 'text', text: writer.prose(120) }, 'tool_use')]),
      reply(
        { type: 'tool_use', id, name: 'Bash', input: { command: `cat src/${word(i + 99)}.ts` } },
        'tool_use',
      ),
      row(
        'user',
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: stdout }] },
        { toolUseResult: { stdout } },
      ),
    ]
  }
  return [
    row('user', { role: 'user', content: writer.prose(250) }),
    ...Array.from({ length: CALLS_PER_TURN }, (_, i) => step(i)).flat(),
    reply({ type: 'text', text: writer.prose(1000) }, 'end_turn'),
  ]
}

function codexTurn(writer: Writer, timestamp: string): Row[] {
  const event = (payload: Row) => ({ timestamp, type: 'event_msg', payload })
  const item = (payload: Row) => ({ timestamp, type: 'response_item', payload })
  const said = (type: string, role: string, message: string) => [
    event({ type, message }),
    item({ type: 'message', role, content: [{ type: 'text', text: message }] }),
  ]
  const step = (i: number) => {
    const call_id = `call_${writer.random()}`
    return [
      item({ type: 'reasoning', summary: [], encrypted_content: 'gAAAAB'.repeat(300) }),
      ...(i % 2 ? [] : said('agent_message', 'assistant', writer.prose(120))),
      item({
        type: 'function_call',
        name: 'exec_command',
        call_id,
        arguments: `{"cmd":"cat src/${word(i + 99)}.ts"}`,
      }),
      item({
        type: 'function_call_output',
        call_id,
        output: `Wall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n${writer.output()}`,
      }),
    ]
  }
  return [
    event({ type: 'task_started', turn_id: timestamp }),
    ...said('user_message', 'user', writer.prose(250)),
    ...Array.from({ length: CALLS_PER_TURN }, (_, i) => step(i)).flat(),
    ...said('agent_message', 'assistant', writer.prose(1000)),
    event({ type: 'task_complete' }),
  ]
}

function writeLog(file: string, header: Row[], turn: (timestamp: string) => Row[], bytes: number): string {
  const toLines = (rows: Row[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('')
  let text = toLines(header)
  for (let at = Date.UTC(2026, 0); text.length < bytes; at += 60_000)
    text += toLines(turn(new Date(at).toISOString()))
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text)
  return file
}

/** Fills the agents' folders in `home`. `caller` is the thread id of one more session, a short one. */
export function writeWorkspace(home: string, bytes: number) {
  const writer = new Writer()
  const cwd = join(home, 'shop')
  const idOf = (i: number) => `00000000-0000-4000-8000-${String(i).padStart(12, '0')}`
  const codexLog = (id: string, size: number) =>
    writeLog(
      join(home, '.codex/sessions/2026/01/01', `rollout-2026-01-01T00-00-00-${id}.jsonl`),
      [
        {
          timestamp: '2026-01-01T00:00:00Z',
          type: 'session_meta',
          payload: { id, cwd, cli_version: '0.140.0', source: 'cli' },
        },
      ],
      (timestamp) => codexTurn(writer, timestamp),
      size,
    )
  const claudeLog = (sessionId: string) =>
    writeLog(
      join(home, '.claude/projects/shop', `${sessionId}.jsonl`),
      [],
      (timestamp) => claudeTurn(writer, { cwd, sessionId, version: '2.1.200' }, timestamp),
      SESSION_BYTES,
    )
  mkdirSync(cwd, { recursive: true })
  const count = Math.ceil(bytes / SESSION_BYTES)
  const files = Array.from({ length: count }, (_, i) =>
    i % 2 ? codexLog(idOf(i), SESSION_BYTES) : claudeLog(idOf(i)),
  )
  codexLog(idOf(count), 1000)
  return { files, caller: idOf(count), proseShare: writer.proseCharacters / bytes }
}
