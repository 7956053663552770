import { describe, expect, test } from 'vitest'
import { bash, call, decode, decodeRecorded, request, result, say, synthetic, system, user } from './rows.ts'

const prompt = user(0, 'Fix the cart')

describe('tokens', () => {
  test('are counted once for a reply of several rows, even with a result between them', () => {
    const part = (seconds, id) => call(seconds, id, 'Read', { file_path: id }, { id: 'm', output: 80 })
    const { of } = decode([prompt, part(1, 'a'), result(2, 'a', ''), part(3, 'b')])
    expect(of('usage').map(({ tokens }) => tokens)).toEqual([
      { input: 1, output: 80, cacheRead: 300, cacheWrite: 20 },
    ])
  })

  test('are topped up where they grow from row to row', () => {
    const { of } = decode([
      prompt,
      say(1, 'Looking', { id: 'm', stop: null, output: 2 }),
      call(2, 'a', 'Read', {}, { id: 'm', stop: null, output: 90 }),
      result(3, 'a', ''),
      say(4, 'Fixed', { output: 7 }),
    ])
    expect(of('usage').map(({ tokens, continues }) => [tokens.cacheRead, tokens.output, continues])).toEqual([
      [300, 2, undefined],
      [0, 88, true],
      [300, 7, undefined],
    ])
  })
})

describe('a retry', () => {
  test('is a request that the real program repeats', () => {
    const { story, of } = decodeRecorded('http-500-fatal')
    expect(story.slice(5)).toEqual(['request', ...Array(6).fill('retry'), 'turn-end failed'])
    expect(of('turn-end')[0].failure.kind).toBe('overloaded')
    expect(of('usage')).toHaveLength(1)
  })

  test('may ask in another way, but adds no message', () => {
    expect(decode([prompt, request(1, 'a'), request(301, 'b', { tail: [] })]).story).toEqual([
      'prompt',
      'request',
      'retry',
    ])
  })

  test('is neither a request after a reply nor one on the side', () => {
    const side = request(4, 'a', { querySource: 'generate_session_title' })
    const { of } = decode([prompt, request(1, 'a'), bash(2, 'c', 'ls'), request(3, 'a'), side])
    expect([of('request').length, of('retry').length]).toEqual([2, 0])
  })

  test('that has an error row is counted once, with its cause and delay', () => {
    const error = { status: 529, error: { type: 'error', error: { message: 'Overloaded' } } }
    const { of } = decode([
      prompt,
      request(1, 'a'),
      system(2, 'api_error', { error, retryInMs: 500 }),
      request(3, 'a'),
    ])
    expect(of('retry')).toMatchObject([
      { failure: { kind: 'overloaded', message: 'Overloaded' }, delayMs: 500 },
    ])
  })

  test('with no response is the network’s', () => {
    const { of } = decode([prompt, system(2, 'api_error', { error: { cause: { code: 'EPIPE' } } })])
    expect(of('retry')[0].failure).toEqual({ kind: 'network', message: 'EPIPE' })
  })
})

describe('a fatal error', () => {
  const endAfter = (text, members) =>
    decode([prompt, synthetic(1, text, { isApiErrorMessage: true, ...members })]).of('turn-end')[0]

  test.each([
    ['API Error: Request rejected (429)', { error: 'rate_limit', apiErrorStatus: 429 }, 'rate-limit'],
    ["You've hit your limit · resets 3pm", { error: 'rate_limit' }, 'quota'],
    ['Claude AI usage limit reached|1750000000', {}, 'quota'],
    ['Credit balance is too low', {}, 'quota'],
    ['Invalid API key · Please run /login', {}, 'access'],
    ['Sign-in failed', { error: 'authentication_failed' }, 'access'],
    ['Prompt is too long', { error: 'invalid_request' }, 'context'],
    ["API Error: Claude's response exceeded the 32000 output token maximum.", {}, 'output-limit'],
    ['API Error: Connection error.', { error: 'unknown' }, 'network'],
    ['API Error: Repeated 529 Overloaded errors', {}, 'overloaded'],
    ['API Error: 400 bad tool use', { error: 'invalid_request' }, 'other'],
  ])('%j is a failure of its kind', (text, members, kind) => {
    expect(endAfter(text, members)).toMatchObject({ outcome: 'failed', failure: { kind, message: text } })
  })

  test('keeps the sentence inside a raw body', () => {
    const { failure } = endAfter('API Error: 529 {"type":"error","error":{"message":"Overloaded"}}')
    expect(failure).toEqual({ kind: 'overloaded', message: 'Overloaded' })
  })

  test('is not what the user aborted', () => {
    expect(endAfter('API Error: Request was aborted.').outcome).toBe('interrupted')
  })
})
