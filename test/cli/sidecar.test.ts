import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { HOUR, SECOND } from '../../src/engine/time.ts'
import { estimateTokens } from '../../src/sidecar/cost.ts'
import { eventually, machine, running } from '../alerts/support.ts'
import { ANSWER, fails, hangs, modelServer, says } from '../sidecar/model-server.ts'
import { afterFirstRequest, NOON, withSidecar } from '../sidecar/support.ts'
import { beckon } from '../support/cli.ts'
import { ran } from '../support/dsh-rows.ts'

describe('sidecar preview', () => {
  test('prints the very request that is sent, by id or by file, and sends nothing', async () => {
    const { server, box, log, pass, read } = await afterFirstRequest()
    server.reply = hangs
    await pass(30 * SECOND)
    log.write(ran('a', 'ls 购物车'), ran('b', 'pwd'))
    await read()
    await eventually(() => expect(server.requests).toHaveLength(2))
    for (const name of ['shop', log.file]) {
      const { stdout, code } = await beckon(['sidecar', 'preview', name], { env: box.env })
      const [address, body] = stdout.split('\n')
      expect([code, address, body]).toEqual([
        0,
        `POST ${server.baseUrl}/chat/completions`,
        server.requests[1].text,
      ])
    }
    expect([server.requests.length, server.listings]).toEqual([2, 0])
  })

  test('works in free mode, and prints no escape code from a log', async () => {
    const box = machine()
    box.session('shop').write(ran('a', 'ls \u001b[2J \u009b \u202e'))
    const { stdout, stderr } = await beckon(['sidecar', 'preview', 'shop'], { env: box.env })
    expect(stdout).toMatch(
      /^POST https:\/\/api\.deepseek\.com\/chat\/completions\n.*"model":"deepseek-flash"/,
    )
    for (const character of '\u001b\u009b\u202e') expect(stdout).not.toContain(character)
    expect(stderr).toBe('beckon: Nothing was sent.\n')
  })
})

describe('sidecar estimate', () => {
  test('counts what the live sidecar sends for the same log, and sends nothing', async () => {
    const { server, box, begin, settle, work } = await withSidecar()
    const log = await begin()
    await settle()
    for (let step = 0; step < 30; step++) await work(log, 10 * SECOND)
    const sent = server.requests.reduce((sum, { body }) => sum + estimateTokens(body), 0)
    const { stdout } = await beckon(['sidecar', 'estimate', '--json', log.file], { env: box.env })
    const { total, per8Hours, workingHours } = JSON.parse(stdout)
    expect([total.requests, server.requests.length, total.maxOutputTokens]).toEqual([11, 11, 4400])
    // Its stand-in for the previous note is longer than this model's.
    expect(total.inputTokens / sent).toBeGreaterThan(1)
    expect(total.inputTokens / sent).toBeLessThan(1.2)
    expect(workingHours * 60).toBeCloseTo(5, 1)
    expect(per8Hours.requests).toBe(Math.round((11 * 8) / workingHours))
  })

  test('leaves breaks out of the working time', async () => {
    const box = machine()
    let now = NOON
    const log = box.session('shop', { now: () => now })
    for (const gap of [120 * SECOND, 3 * HOUR, 240 * SECOND]) {
      now += gap
      log.write(ran(`a${now}`, 'ls'), ran(`b${now}`, 'pwd'))
    }
    const { stdout } = await beckon(['sidecar', 'estimate', log.file], { env: box.env })
    expect(stdout).toMatch(/Working hours: 0\.1\. Per 8 working hours:\n {2}320 requests/)
  })
})

test.each(['preview', 'estimate'])(
  'sidecar %s refuses in one line what is missing, no log or empty',
  async (name) => {
    const box = machine()
    const [prose, empty] = ['a.txt', 'b.jsonl'].map((file) => join(box.paths.data, file))
    writeFileSync(prose, 'Hello\n')
    writeFileSync(empty, `${readFileSync(box.session('shop').file, 'utf8').split('\n')[0]}\n`)
    for (const path of ['/no/such/file', prose, empty]) {
      const outcome = await beckon(['sidecar', name, path], { env: box.env })
      expect(outcome).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^beckon: .+\n$/) })
    }
  },
)

describe('watch', () => {
  async function watching(args, reply) {
    const server = await modelServer(reply)
    const box = machine({
      sidecar: { mode: 'smart', baseUrl: server.baseUrl, keyVariable: 'MY_KEY', intervalMs: 0 },
    })
    const log = box.session('shop')
    const command = running(['watch', ...args], { ...box.env, MY_KEY: 'mine' })
    await eventually(() => expect(command.printed.stdout).toContain('shop'))
    log.write(ran('a', 'ls'), ran('b', 'pwd'))
    return { server, log, ...command }
  }

  test('prints a note as one line of text', async () => {
    const { server, printed } = await watching([], says({ ...ANSWER, now: 'Testing\n\u001b[2J' }))
    await eventually(() =>
      expect(printed.stdout).toMatch(/Note {2}shop {2}Testing ↵ \\x1b\[2J · Why: To see/),
    )
    expect(server.requests[0]).toMatchObject({
      headers: { authorization: 'Bearer mine' },
      body: { model: 'small' },
    })
  })

  test('with --json prints changes of state alone, and a refused key on standard error', async () => {
    const { server, log, printed, verdicts } = await watching(['--json'], says(ANSWER))
    let step = 0
    await eventually(() => expect(server.requests).toHaveLength(1))
    server.reply = fails(401)
    await eventually(() => {
      log.write(ran(`c${++step}`, `ls ${step}`))
      expect(printed.stderr).toMatch(/has stopped.*key was refused/)
    })
    expect(new Set(verdicts())).toEqual(new Set(['shop running']))
  })
})
