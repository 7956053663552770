import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'

const ID = 'session-demo'
const PROJECT = '/demo/shop-api'

const textBlocks = (text: string) => [{ type: 'text', text }]

/** Writes one turn of a DSH session in format v4, uncompressed. */
export class DemoLog {
  readonly #file: string
  readonly #now: () => number
  #seq = 0
  #step = 0

  constructor(dshHome: string, now: () => number) {
    this.#file = join(dshHome, 'sessions', '--demo-shop-api--', ID, 'session.v4.jsonl')
    this.#now = now
  }

  prompt(text: string): void {
    mkdirSync(dirname(this.#file), { recursive: true })
    this.#line({
      type: 'session',
      version: 4,
      id: ID,
      createdAt: this.#now(),
      cwd: PROJECT,
      delegationDepth: 0,
      isSeeded: false,
    })
    this.#event('turn/start', { turn: 1 })
    this.#startStep()
    this.#event(
      'user/message',
      { role: 'user', content: textBlocks(text), source: { kind: 'user' } },
      'append',
    )
    this.#event('session/title', { title: text })
  }

  call(command: string): void {
    const call = { name: 'bash', arguments: JSON.stringify({ command }) }
    this.#assistant([{ type: 'tool-call', id: this.#callId, ...call }])
    this.#event('tool/call', { ...this.#place, callId: this.#callId, ...call })
  }

  ask(): void {
    this.#event('approval/asked', { id: `approval_${this.#step}`, toolName: 'bash', callId: this.#callId })
  }

  decide(outcome: 'allowed-once' | 'rejected'): void {
    this.#event('approval/decided', { id: `approval_${this.#step}`, outcome })
  }

  result(text: string, isError = false): void {
    const source = { kind: 'tool', callId: this.#callId }
    const message = { role: 'tool', source, content: textBlocks(text), isError }
    this.#event('tool/result', { ...this.#place, message }, 'append')
    this.#event('step/end', this.#place)
    this.#startStep()
  }

  reply(text: string): void {
    this.#assistant(textBlocks(text))
    this.#event('step/end', this.#place)
    this.#event('turn/end', { turn: 1, reason: { kind: 'completed' } })
  }

  get #place() {
    return { turn: 1, step: this.#step }
  }

  get #callId(): string {
    return `call_${this.#step}`
  }

  #startStep(): void {
    this.#step++
    this.#event('step/start', this.#place)
  }

  #assistant(content: object[]): void {
    const usage = { inputTokens: 400, outputTokens: 120, cacheReadTokens: 6000 + 500 * this.#step }
    this.#event(
      'assistant/message',
      { ...this.#place, message: { role: 'assistant', content }, usage },
      'append',
    )
  }

  #event(type: string, data: object, surfaceOp?: 'append'): void {
    this.#line({ type, seq: this.#seq++, time: this.#now(), data, surfaceOp })
  }

  #line(row: object): void {
    appendFileSync(this.#file, `${JSON.stringify(row)}\n`)
  }
}
