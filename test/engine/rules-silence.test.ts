import { describe, expect, test } from 'vitest'
import { end, heartbeat, ms, prompt, result, retry, say, session, shell } from './timeline.ts'

const repeat = (count, act) => Array.from({ length: count }, (_, i) => act(i + 1))

describe('15 silent, 16 working', () => {
  /** `count` model silences of `gap` seconds. The last result comes at the returned second. */
  function withTempo(facts, count, gap) {
    const s = session(facts)
    repeat(count, (i) => s.at(i * gap, say(`Step ${i}`)).run(i * gap, `step ${i}`))
    return [s, count * gap]
  }

  test.each([
    ['a cold start', { streams: true }, 19, 2, 600],
    ['a cold start, however slow', {}, 19, 500, 600],
    ['a streaming log with a tempo', { streams: true }, 20, 2, 180],
    ['a log that does not stream', {}, 20, 2, 600],
    ['a slow streaming session', { streams: true }, 20, 160, 240],
    ['a slow session', {}, 20, 500, 750],
  ])('%s', (_, facts, count, gap, limit) => {
    const [s, last] = withTempo(facts, count, gap)
    expect(s.reasonAt(last + limit - 0.001)).toBe('working')
    expect(s.verdictAt(last + limit)).toMatchObject({ reason: 'silent', cause: 'model', since: ms(last) })
  })

  test("stalls, tool time and the user's breaks stay out of the tempo", () => {
    const [s] = withTempo({ streams: true }, 20, 2)
    s.at(1000, say('Back'))
      .run(1001, 'make', 'ok', { took: 1000 })
      .at(2002, end())
      .at(9000, prompt)
      .at(9001, say())
    expect(s.reasonAt(9181)).toBe('silent')
  })

  test('a row that is dated far back does not turn the clock back, but two in a row do', () => {
    const late = session().at(1, shell('a', 'ls'), shell('b', 'make')).at(700, result('b')).at(2, result('a'))
    expect(late.reasonAt(705)).toBe('working')
    expect(session().at(9000, say()).at(100, say()).at(101, end()).reasonAt(106)).toBe('handed-back')
  })

  test('streamed tokens restart the clock', () => {
    const s = session().at(500, heartbeat)
    expect([s.reasonAt(1099), s.reasonAt(1100)]).toEqual(['working', 'silent'])
  })

  test('a repeat is no advance, and the clock stands still while it runs', () => {
    const s = session().run(10, 'make').run(310, 'make', 'ok', { took: 1000 })
    expect([s.reasonAt(1609), s.reasonAt(1610)]).toEqual(['working', 'silent'])
  })

  test('a repeated call with a new result is one', () => {
    expect(session().run(10, 'make').run(310, 'make', 'other').reasonAt(700)).toBe('working')
  })

  test.each([
    ['a reply that may have ended the turn', say('Done.', { mayEndTurn: true }), {}],
    ['a row that could not be read', { kind: 'lost' }, {}],
    ['a log that is not understood', say(), { illegible: true }],
  ])('after %s, it is unknown rather than stuck', (_, event, input) => {
    const s = session().at(0, event)
    expect([s.reasonAt(599, input), s.reasonAt(600, input)]).toEqual(['working', 'unknown'])
  })

  test('a call whose result may have been lost is never overdue, nor green for ever', () => {
    const s = session().at(1, shell('a', 'make'), { kind: 'lost' })
    expect([s.reasonAt(1800), s.reasonAt(1801)]).toEqual(['tool', 'unknown'])
    expect(s.at(5, say()).reasonAt(6)).toBe('working')
  })
})

describe('sleep is nobody’s time', () => {
  const slept = [[100, 4000]]

  test('for a silence', () => {
    const s = session({}, slept)
    expect([s.reasonAt(4499), s.reasonAt(4500)]).toEqual(['working', 'silent'])
  })

  test('for an open call', () => {
    const s = session({}, slept).at(0, shell('a', 'make'))
    expect([s.reasonAt(5699), s.reasonAt(5700)]).toEqual(['tool', 'tool-overdue'])
  })

  test("for a call's baseline", () => {
    const s = session({}, slept).run(1, 'make', 'a').run(2, 'make', 'b').run(99, 'make', 'c', { took: 3902 })
    expect(s.at(5000, shell('a', 'make')).reasonAt(5180)).toBe('tool-overdue')
  })

  test('for a run of retries', () => {
    expect(session({}, slept).at(90, retry()).at(95, retry()).at(4001, retry()).reasonAt(4002)).toBe(
      'working',
    )
  })
})
