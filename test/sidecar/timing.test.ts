import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { HOUR, MINUTE, SECOND } from '../../src/engine/time.ts'
import { eventually } from '../alerts/support.ts'
import {
  asksToRun,
  bash,
  decided,
  done,
  failed,
  prompt,
  ran,
  reply,
  result,
  times,
} from '../support/dsh-rows.ts'
import { ANSWER, fails, hangs, linesOf, says } from './model-server.ts'
import { afterFirstRequest, NOON, openSidecar, withSidecar } from './support.ts'

describe('a request is made', () => {
  async function counting(setup) {
    const { server, log, pass, settle } = await afterFirstRequest(setup)
    /** How many requests these rows cause, written after `ms`. */
    return async (ms, ...rows) => {
      const before = server.requests.length
      await pass(ms)
      log.write(...rows)
      await settle()
      return server.requests.length - before
    }
  }
  const TWO_CALLS = [...ran('a', 'ls'), ...ran('b', 'pwd')]

  test('no sooner than intervalMs after the last, and is not queued', async () => {
    const after = await counting()
    expect(await after(25 * SECOND - 1, TWO_CALLS)).toBe(0)
    expect(await after(1)).toBe(0)
    expect(await after(0, ran('c', 'id'))).toBe(1)
  })

  test('only with minNewEvents, and only when the step’s last call has ended', async () => {
    const after = await counting()
    expect(await after(MINUTE, ran('a', 'ls'))).toBe(0)
    expect(await after(0, bash('b', 'pwd'), bash('c', 'id'), result('b'))).toBe(0)
    expect(await after(0, result('c'))).toBe(1)
  })

  test('at a turn’s start, but not at its end', async () => {
    const after = await counting()
    expect(await after(MINUTE, TWO_CALLS, done())).toBe(0)
    expect(await after(MINUTE, prompt('Now the docs'))).toBe(1)
  })

  test('at once after urgentFailStreak failures in a row, and then after as many again', async () => {
    const after = await counting()
    expect(await after(1, failed('a', 'make a'), ran('b', 'ls'), failed('c', 'make c'))).toBe(0)
    expect(await after(1, failed('d', 'make d'))).toBe(1)
    expect(await after(1, failed('e', 'make e'), reply('Once more'))).toBe(0)
    expect(await after(1, failed('f', 'make f'))).toBe(1)
  })
})

describe('no request is made', () => {
  test('in free mode, until the settings say smart, nor once they say free again', async () => {
    const { server, alertService, log, work } = await afterFirstRequest({ sidecar: { mode: 'free' } })
    await work(log)
    expect(server.requests).toHaveLength(0)
    alertService.updateSettings({ sidecar: { mode: 'smart' } })
    await work(log)
    alertService.updateSettings({ sidecar: { mode: 'free' } })
    await work(log)
    expect(server.requests).toHaveLength(1)
  })

  test('for history, which still gives the goal once the session goes on', async () => {
    const {
      server,
      settle,
      work,
      prepared: log,
    } = await withSidecar({
      before(box, clock) {
        const earlier = box.session('shop', { now: clock.now })
        earlier.write(times(3, (i) => failed(`h${i}`, `make ${i}`)))
        clock.advance(SECOND)
        return earlier
      },
    })
    log.write(bash('live', 'ls'))
    await settle()
    expect(server.requests).toHaveLength(0)
    log.write(result('live'))
    await work(log)
    expect(linesOf(server.requests[0])[0]).toEqual({ id: 'e1', goal: 'Fix the tests' })
  })

  test('for old rows that are copied in while Beckon watches', async () => {
    const { server, box, pass, settle, work, alertService } = await withSidecar()
    await pass(10 * MINUTE)
    const log = box.session('copy', { now: () => NOON })
    await work(log)
    await work(log)
    await settle()
    expect([alertService.snapshot().sessions.length, server.requests.length]).toEqual([1, 0])
  })

  test('for a muted project', async () => {
    const { server, alertService, log, work } = await afterFirstRequest({
      settings: { mutedProjects: ['shop'] },
    })
    await work(log)
    expect(server.requests).toHaveLength(0)
    alertService.updateSettings({ mutedProjects: [] })
    await work(log)
    expect(server.requests).toHaveLength(1)
  })

  test('by a second process', async () => {
    const { server, box, clock, log, work } = await afterFirstRequest()
    const second = await openSidecar(box, clock)
    await work(log)
    await second.settle()
    expect([await second.alertService.isSender(), server.requests.length]).toEqual([false, 2])
  })
})

describe('two sessions at once', () => {
  test('with maxInflight 1, the second is dropped and not queued', async () => {
    const { server, begin, settle, work, stored } = await withSidecar({ reply: hangs })
    await begin('shop')
    const blog = await begin('blog')
    await eventually(() => expect(server.requests).toHaveLength(1))
    server.reply = says({ ...ANSWER, now: 'On the blog' })
    says(ANSWER)(server.requests[0].response)
    await settle()
    expect([server.requests.length, stored('blog').notes]).toEqual([1, []])
    await work(blog, 0)
    expect([stored('shop').notes, stored('blog').notes]).toMatchObject([
      [{ now: ANSWER.now }],
      [{ now: 'On the blog' }],
    ])
    expect(server.requests[1].text).not.toContain(ANSWER.now)
  })

  test('with maxInflight 2, answers that cross reach their own sessions', async () => {
    const { server, begin, settle, stored } = await withSidecar({ reply: hangs, sidecar: { maxInflight: 2 } })
    const logs = []
    for (const name of ['shop', 'blog']) {
      logs.push(await begin(name))
      await eventually(() => expect(server.requests).toHaveLength(logs.length))
    }
    for (const i of [1, 0]) says({ ...ANSWER, now: logs[i].id })(server.requests[i].response)
    await settle()
    for (const { id, file } of logs)
      expect(stored(id).notes).toMatchObject([{ now: id, anchors: [{ file }] }])
  })
})

test('switching to free ends a request that is on its way, and keeps no note', async () => {
  const { server, alertService, begin, settle, stored, said } = await withSidecar({ reply: hangs })
  await begin()
  await eventually(() => expect(server.requests).toHaveLength(1))
  alertService.updateSettings({ sidecar: { mode: 'free' } })
  await settle()
  expect([stored().notes, said()]).toEqual([[], []])
})

describe('the daily budget', () => {
  test('stops it and says so, holds across a restart, and is new at midnight', async () => {
    const first = await afterFirstRequest({ reply: says(ANSWER, 900), sidecar: { dailyTokens: 2000 } })
    const { server, box, clock, log } = first
    await first.work(log)
    await first.work(log)
    expect([server.requests.length, first.spent()]).toEqual([2, 1800])
    expect(first.said()).toEqual([expect.stringContaining('budget is used up')])
    first.sidecar.close()
    await first.alertService.close()

    const { work, pass, said, spent } = await openSidecar(box, clock)
    await work(log)
    expect([server.requests.length, said()]).toEqual([2, [expect.stringContaining('budget is used up')]])
    clock.jump(12 * HOUR)
    await pass(MINUTE)
    expect(said()).toEqual([])
    await work(log)
    expect([server.requests.length, spent()]).toEqual([3, 900])
  })

  test('lets nothing be spent that cannot be put on record', async () => {
    const before = (box) => mkdirSync(join(box.paths.data, 'sidecar-spending.json'))
    const { server, said } = await afterFirstRequest({ before })
    expect([server.requests, said()]).toEqual([[], [expect.stringMatching(/^cannot-save/)]])
  })
})

describe('verdicts and their timing are those of free mode', () => {
  async function changesWith(setup) {
    const { server, alertService, begin, pass, read, settle } = await withSidecar(setup)
    const changes = []
    alertService.on('change', ({ at, notify, session }) =>
      changes.push([at - NOON, session.id, session.reason, notify]),
    )
    const rest = setup.reply === hangs ? read : settle
    const logs = [await begin('shop'), await begin('blog')]
    if (!setup.sidecar) await eventually(() => expect(server.requests).not.toEqual([]))
    for (const rows of [
      [...ran('a', 'ls'), ...asksToRun('b', 'git push --force')],
      [...decided('b'), ...result('b')],
      times(5, (i) => failed(`f${i}`, `make ${i}`)),
      // Without a prompt between them, the failures and the loop would be one trouble.
      [...prompt('Try the tests'), ...times(5, (i) => ran(`l${i}`, 'npm test'))],
      done(),
    ]) {
      for (const log of logs) log.write(rows)
      await rest()
      for (let i = 0; i < 6; i++) await pass(5 * SECOND)
    }
    return changes.sort()
  }

  test.each([
    ['good answers', says({ ...ANSWER, now: 'DANGER: stop it', alignment: 0 })],
    ['a fenced one', says(`\`\`\`json\n${JSON.stringify(ANSWER)}\n\`\`\``)],
    ['a cut-off one', says('{"now":')],
    ['six members', says({ ...ANSWER, fork: undefined })],
    ['eight members', says({ ...ANSWER, state: 'stuck' })],
    ['invented anchors', says({ ...ANSWER, anchors: ['e99'] })],
    ['401', fails(401)],
    ['429', fails(429, 'Slow', { 'retry-after': '40' })],
    ['500', fails(500)],
    ['a hang', hangs],
  ])('with %s', async (_, reply) => {
    const free = await changesWith({ sidecar: { mode: 'free' } })
    const alarms = free.filter(([, id, , notify]) => id === 'shop' && notify).map(([, , reason]) => reason)
    expect(alarms.sort()).toEqual(['destructive', 'failing', 'handed-back', 'loop'])
    expect(await changesWith({ reply })).toEqual(free)
  })
})
