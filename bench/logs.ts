/** Generates logs with the kinds and sizes of rows in public logs: about 1 KB a row in Claude Code's, and 450 bytes in Codex's. */
import { closeSync, mkdirSync, openSync, utimesSync, writeSync } from 'node:fs'
import { dirname, join } from 'node:path'

export type AgentId = 'dsh' | 'claude-code' | 'codex'
export const AGENT_IDS: readonly AgentId[] = ['dsh', 'claude-code', 'codex']

export const WORKSPACE = '/srv/shop-api'
const STEPS_PER_TURN = 25

/** The rows of one agent. `n` numbers the steps of a session. */
interface Dialect {
  path(id: string, project: number): string
  header(id: string, at: number): object[]
  prompt(id: string, at: number, n: number): object[]
  step(id: string, at: number, n: number): object[]
  end(id: string, at: number, n: number): object[]
}

const SOURCE_LINE =
  '  const total = items.reduce((sum, item) => sum + item.price * item.count, 0) // "cart"\n'

/** From 0.1 to 1.1 KB, 0.4 KB on average. */
const output = (n: number) => `step ${n}\n${SOURCE_LINE.repeat([1, 1, 2, 3, 6, 12][n % 6] ?? 1)}`
const command = (n: number) => `rg -n "total" src/module-${n} | head -${n % 90}`
const thought = (n: number) =>
  `The failure in module ${n} comes from rounding, so its callers are next. `.repeat(3)
const iso = (at: number) => new Date(at).toISOString()
const text = (content: string) => [{ type: 'text', text: content }]

export const dshRow = (type: string, time: number, data: object) => ({ type, seq: 0, time, data })

const dsh: Dialect = {
  path: (id, project) => join('sessions', `--srv-project-${project}--`, id, 'session.v4.jsonl'),
  header: (id, createdAt) => [
    { type: 'session', version: 4, id, createdAt, cwd: WORKSPACE, delegationDepth: 0 },
  ],
  prompt: (_, at, n) => [
    dshRow('turn/start', at, { turn: n }),
    dshRow('user/message', at, { role: 'user', content: text(`Fix module ${n}`), source: { kind: 'user' } }),
  ],
  step(_, at, n) {
    const callId = `call_${n}`
    const call = { name: 'bash', arguments: JSON.stringify({ command: command(n), description: 'Search' }) }
    const content = [
      { type: 'reasoning', text: thought(n) },
      { type: 'tool-call', id: callId, ...call },
    ]
    const usage = { inputTokens: 900, outputTokens: 120, cacheReadTokens: 40_000 }
    const stream = [
      { type: 'reasoning-chunks', time0: at, dt: Array(50).fill(20), texts: thought(n).split(' ') },
    ]
    const message = {
      role: 'tool',
      source: { kind: 'tool', callId },
      content: text(output(n)),
      isError: false,
    }
    return [
      dshRow('step/start', at, { step: n }),
      dshRow('assistant/message', at + 1, {
        step: n,
        message: { role: 'assistant', content },
        usage,
        stream,
      }),
      dshRow('tool/call', at + 2, { step: n, callId, ...call }),
      dshRow('tool/result', at + 3, { step: n, message }),
      dshRow('step/end', at + 3, { step: n }),
    ]
  },
  end: (_, at) => [
    dshRow('assistant/message', at, { message: { role: 'assistant', content: text('The tests pass now.') } }),
    dshRow('turn/end', at, { reason: { kind: 'completed' } }),
  ],
}

const claudeRow = (type: string, sessionId: string, at: number, uuid: string, more: object) => ({
  parentUuid: `${sessionId}-${at - 1}`,
  isSidechain: false,
  userType: 'external',
  cwd: WORKSPACE,
  sessionId,
  version: '2.1.328',
  gitBranch: 'main',
  type,
  uuid: `${sessionId}-${uuid}`,
  timestamp: iso(at),
  ...more,
})

const claudeReply = (id: string, block: object, stop_reason: string) => ({
  message: {
    id,
    role: 'assistant',
    model: 'model',
    content: [block],
    stop_reason,
    usage: {
      input_tokens: 9,
      output_tokens: 120,
      cache_read_input_tokens: 40_000,
      cache_creation_input_tokens: 900,
    },
  },
})

const claudeCode: Dialect = {
  path: (id, project) => join('projects', `-srv-project-${project}`, `${id}.jsonl`),
  header: () => [],
  prompt: (id, at, n) => [
    claudeRow('user', id, at, `p${n}`, { message: { role: 'user', content: `Fix module ${n}` } }),
  ],
  step(id, at, n) {
    const call = {
      type: 'tool_use',
      id: `toolu_${n}`,
      name: 'Bash',
      input: { command: command(n), description: 'Search' },
    }
    const result = { type: 'tool_result', tool_use_id: call.id, content: output(n) }
    return [
      claudeRow(
        'assistant',
        id,
        at,
        `t${n}`,
        claudeReply(`msg_${n}`, { type: 'thinking', thinking: thought(n) }, 'tool_use'),
      ),
      claudeRow(
        'assistant',
        id,
        at,
        `s${n}`,
        claudeReply(`msg_${n}`, { type: 'text', text: thought(n) }, 'tool_use'),
      ),
      ...(n % 3 === 0 ? [{ type: 'last-prompt', lastPrompt: `Fix module ${n}`, sessionId: id }] : []),
      claudeRow('assistant', id, at + 1, `c${n}`, claudeReply(`msg_${n}`, call, 'tool_use')),
      claudeRow('user', id, at + 3, `r${n}`, {
        message: { role: 'user', content: [result] },
        toolUseResult: { stdout: output(n), stderr: '', interrupted: false },
      }),
    ]
  },
  end: (id, at, n) => [
    claudeRow(
      'assistant',
      id,
      at,
      `e${n}`,
      claudeReply(`end_${n}`, { type: 'text', text: 'The tests pass now.' }, 'end_turn'),
    ),
    claudeRow('system', id, at, `d${n}`, { subtype: 'turn_duration' }),
  ],
}

const codexRow = (type: string, at: number, payload: object) => ({ timestamp: iso(at), type, payload })
const codexItem = (at: number, item: object) => codexRow('event_msg', at, { type: 'item_completed', item })

const codex: Dialect = {
  path: (id, project) =>
    join(
      'sessions',
      '2026',
      '01',
      `${(project % 28) + 1}`.padStart(2, '0'),
      `rollout-2026-01-01T00-00-00-${id}.jsonl`,
    ),
  header: (id, at) => [
    codexRow('session_meta', at, {
      id,
      cwd: WORKSPACE,
      cli_version: '0.169.0',
      source: 'cli',
      history_mode: 'paginated',
    }),
  ],
  prompt: (_, at, n) => [
    codexRow('event_msg', at, { type: 'task_started', turn_id: `turn-${n}` }),
    codexRow('turn_context', at, { cwd: WORKSPACE, approval_policy: 'on-request', model: 'model' }),
    codexItem(at, { type: 'UserMessage', id: `prompt-${n}`, content: text(`Fix module ${n}`) }),
  ],
  step(_, at, n) {
    const call_id = `call_${n}`
    const usage = {
      input_tokens: 40_900,
      cached_input_tokens: 40_000,
      output_tokens: 120,
      total_tokens: 41_020,
    }
    const info = { last_token_usage: usage, total_token_usage: { ...usage, total_tokens: 41_020 * (n + 1) } }
    const ran = {
      command: ['bash', '-lc', command(n)],
      status: 'completed',
      exit_code: 0,
      aggregated_output: output(n),
    }
    return [
      codexItem(at, { type: 'Reasoning', id: `thought-${n}`, summary_text: [thought(n)] }),
      codexRow('response_item', at, {
        type: 'reasoning',
        summary: text(thought(n)),
      }),
      codexItem(at, {
        type: 'AgentMessage',
        id: `note-${n}`,
        phase: 'commentary',
        content: text(thought(n)),
      }),
      codexRow('response_item', at + 1, {
        type: 'function_call',
        name: 'exec_command',
        call_id,
        arguments: JSON.stringify({ cmd: command(n) }),
      }),
      codexItem(at + 3, { type: 'CommandExecution', id: call_id, ...ran }),
      codexRow('response_item', at + 3, {
        type: 'function_call_output',
        call_id,
        output: `Chunk ID: ${n}\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n${output(n)}`,
      }),
      codexRow('event_msg', at + 3, { type: 'token_count', info }),
    ]
  },
  end: (_, at, n) => [
    codexItem(at, {
      type: 'AgentMessage',
      id: `reply-${n}`,
      phase: 'final_answer',
      content: text('The tests pass now.'),
    }),
    codexRow('event_msg', at, {
      type: 'task_complete',
      turn_id: `turn-${n}`,
      last_agent_message: 'The tests pass now.',
    }),
  ],
}

const DIALECTS: Record<AgentId, Dialect> = { dsh, 'claude-code': claudeCode, codex }

/** A session's log, appended to through one open descriptor. */
export class GeneratedLog {
  readonly file: string
  readonly id: string
  bytes = 0
  readonly #dialect: Dialect
  readonly #descriptor: number
  #steps = 0

  constructor(agent: AgentId, home: string, serial: number, at: number) {
    this.id = `00000000-0000-7000-8000-${`${serial}`.padStart(12, '0')}`
    this.#dialect = DIALECTS[agent]
    this.file = join(home, this.#dialect.path(this.id, serial % 40))
    mkdirSync(dirname(this.file), { recursive: true })
    this.#descriptor = openSync(this.file, 'a')
    this.append([...this.#dialect.header(this.id, at), ...this.#dialect.prompt(this.id, at, 0)])
  }

  append(rows: readonly object[]): void {
    this.bytes += writeSync(this.#descriptor, rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  }

  /** The rows of one more model step and its call. */
  nextStep(at: number): object[] {
    return this.#dialect.step(this.id, at, this.#steps++)
  }

  endTurn(at: number): void {
    this.append(this.#dialect.end(this.id, at, this.#steps))
  }

  /** Turns with a step every 5 s and a minute between them, from `at` until the log is this large. */
  growTo(bytes: number, from: number): void {
    for (let at = from; this.bytes < bytes; at += 5000) {
      this.append(this.nextStep(at))
      if (this.#steps % STEPS_PER_TURN > 0) continue
      this.endTurn(at + 4)
      at += 60_000
      this.append(this.#dialect.prompt(this.id, at, this.#steps))
    }
  }

  close(modifiedAt = Date.now()): void {
    closeSync(this.#descriptor)
    utimesSync(this.file, new Date(modifiedAt), new Date(modifiedAt))
  }
}
