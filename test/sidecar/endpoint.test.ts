import { afterEach, describe, expect, test, vi } from 'vitest'
import { HOUR, MINUTE, SECOND } from '../../src/engine/time.ts'
import { endpointOf } from '../../src/sidecar/endpoint.ts'
import { eventually } from '../alerts/support.ts'
import { ANSWER, fails, hangs, modelServer, says } from './model-server.ts'
import { afterFirstRequest, NOON, withSidecar } from './support.ts'

afterEach(() => vi.unstubAllEnvs())

describe('a failing endpoint', () => {
  test('401 stops it and says so, without quoting the key, until a new key is saved', async () => {
    let key = 'wrong-one'
    const { server, sidecar, log, work, said, spent, stored } = await afterFirstRequest({
      reply: fails(401, 'Your key wrong-one is invalid'),
      options: { storedKey: () => key },
    })
    await work(log, HOUR)
    expect(said()).toEqual(['sidecar-stopped: The key was refused (401 Your key ••• is invalid)'])
    expect([server.requests.length, spent()]).toEqual([1, 0])
    key = 'right-one'
    server.reply = says(ANSWER)
    sidecar.restart()
    await work(log)
    expect([said(), stored().notes.length]).toEqual([[], 1])
    expect(server.requests[1].headers.authorization).toBe('Bearer right-one')
  })

  test.each([
    ['seconds', '300'],
    ['a date', new Date(NOON + 300 * SECOND).toUTCString()],
  ])('429 is left alone for as long as Retry-After says, in %s', async (_, value) => {
    const { server, log, work } = await afterFirstRequest({
      reply: fails(429, 'Slow', { 'retry-after': value }),
    })
    await work(log, 280 * SECOND)
    expect(server.requests).toHaveLength(1)
    await work(log, 21 * SECOND)
    expect(server.requests).toHaveLength(2)
  })

  test('500 is never sent again, pauses for longer each time, and is told of when it lasts', async () => {
    const { server, log, work, said, stored } = await afterFirstRequest({ reply: fails(500) })
    await work(log, 30 * SECOND)
    await work(log, 59 * SECOND)
    expect([server.requests.length, said()]).toEqual([2, []])
    await work(log, SECOND)
    expect(said()).toEqual([expect.stringMatching(/busy or failing.*500/)])
    server.reply = says(ANSWER)
    await work(log, 2 * MINUTE)
    expect([server.requests.length, stored().notes.length, said()]).toEqual([4, 1, []])
  })

  test('402 is told of at once, and tried again after 10 min', async () => {
    const { server, log, work, said } = await afterFirstRequest({ reply: fails(402, 'Insufficient Balance') })
    expect(said()).toEqual([expect.stringContaining('Insufficient Balance')])
    await work(log, 9 * MINUTE)
    await work(log, MINUTE)
    expect(server.requests).toHaveLength(2)
  })

  test.each([
    ['before its headers', hangs],
    [
      'in its body',
      (response) => response.writeHead(200, { 'content-type': 'application/json' }).write('{"ch'),
    ],
  ])('a hang %s is given up after timeoutMs, and counts against the budget', async (_, reply) => {
    const { server, begin, pass, settle, work, spent, stored } = await withSidecar({ reply })
    const log = await begin()
    await eventually(() => expect(server.requests).toHaveLength(1))
    await pass(15 * SECOND - 1)
    expect(server.requests[0].response.destroyed).toBe(false)
    await pass(1)
    await settle()
    await eventually(() => expect(server.requests[0].response.destroyed).toBe(true))
    expect(spent()).toBeGreaterThan(400)
    server.reply = says(ANSWER)
    await work(log)
    expect(stored().notes).toHaveLength(1)
  })

  test('a server that is down is named, and costs nothing', async () => {
    const { server, log, work, said, spent } = await afterFirstRequest()
    server.stop()
    for (let i = 0; i < 3; i++) await work(log, MINUTE)
    expect([said(), spent()]).toEqual([[expect.stringMatching(/does not answer.*ECONNREFUSED/)], 700])
  })

  test('a response over 8 MB is not read to its end', async () => {
    const { server, stored } = await afterFirstRequest({
      reply: says(JSON.stringify(ANSWER) + ' '.repeat(9e6)),
    })
    expect([server.requests.length, stored().notes]).toEqual([1, []])
  })
})

describe('a key goes only where it was given for', () => {
  test('no variable of OpenAI’s or DeepSeek’s reaches another endpoint', async () => {
    const elsewhere = await modelServer()
    vi.stubEnv('OPENAI_BASE_URL', elsewhere.baseUrl)
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-secret: planted')
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
      vi.stubEnv(`OPENAI_${name}`, 'planted')
    vi.stubEnv('DEEPSEEK_API_KEY', 'planted')
    const { server } = await afterFirstRequest({ sidecar: { provider: 'deepseek' } })
    expect(JSON.stringify(server.requests[0].headers)).not.toMatch(/planted|authorization|stainless/)
    expect(elsewhere.requests).toEqual([])
  })

  test('the named variable is sent, and a stored key is asked for by origin', async () => {
    vi.stubEnv('MY_KEY', 'from-the-variable\n')
    const storedKey = vi.fn()
    const { server } = await afterFirstRequest({ sidecar: { keyVariable: 'MY_KEY' }, options: { storedKey } })
    expect(server.requests[0].headers.authorization).toBe('Bearer from-the-variable')
    expect(storedKey.mock.calls).toEqual([[server.origin]])
  })

  test.each(['', 'two words'])(
    'with a key of "%s" nothing is sent, and the variable is named',
    async (key) => {
      vi.stubEnv('MY_KEY', key)
      const { server, said } = await afterFirstRequest({ sidecar: { keyVariable: 'MY_KEY' } })
      expect([server.requests, said()]).toEqual([[], [expect.stringMatching(/No usable key.*\(MY_KEY\)$/)]])
    },
  )

  test('a stored key that the system will not decrypt is said to be unusable', async () => {
    const storedKey = () => Promise.reject(new Error('The keyring is locked'))
    const { server, said } = await afterFirstRequest({ options: { storedKey } })
    expect([server.requests, said()]).toEqual([[], [expect.stringMatching(/No usable key.*locked/)]])
  })

  test.each([302, 307])('a %i redirect is not followed', async (status) => {
    const elsewhere = await modelServer()
    const reply = fails(status, '', { location: `${elsewhere.baseUrl}/chat/completions` })
    const { said } = await afterFirstRequest({ reply, options: { storedKey: () => 'mine' } })
    expect([elsewhere.requests, said()]).toEqual([[], [expect.stringContaining('redirects')]])
  })

  test('DEEPSEEK_API_KEY is for DeepSeek’s own origin alone', () => {
    const variableFor = (baseUrl) => endpointOf({ provider: 'deepseek', baseUrl }).keyVariable
    const own = [undefined, 'https://api.deepseek.com/v1/']
    const others = [
      'http://api.deepseek.com',
      'https://api.deepseek.com.example',
      'https://api.deepseek.com:8443',
    ]
    expect(own.map(variableFor)).toEqual(own.map(() => 'DEEPSEEK_API_KEY'))
    expect(others.map(variableFor)).toEqual(others.map(() => undefined))
  })
})

describe('an endpoint with rules of its own', () => {
  const UNSUPPORTED =
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
  const reasoningModel = (efforts) => (body) =>
    'max_tokens' in body
      ? UNSUPPORTED
      : !efforts.includes(body.reasoning_effort) && "Unsupported value: 'reasoning_effort'"

  /** `objection` gives the words with which a body is refused, if it is. */
  async function askTwice(objection, sidecar = {}) {
    const world = await withSidecar({ sidecar })
    world.server.reply = (response) => {
      const refusal = objection(world.server.requests.at(-1).body)
      return (refusal ? fails(400, refusal) : says(ANSWER))(response)
    }
    const log = await world.begin()
    await world.settle()
    const afterFirst = world.server.requests.length
    await world.work(log)
    return { ...world, later: world.server.requests.slice(afterFirst).map(({ body }) => body) }
  }

  test.each([
    [
      'a reasoning model of OpenAI’s',
      reasoningModel(['none', 'low']),
      { max_completion_tokens: 400, reasoning_effort: 'none' },
    ],
    [
      'one that always reasons',
      reasoningModel(['low']),
      { max_completion_tokens: 400, reasoning_effort: 'low' },
    ],
    [
      'one that never does',
      (body) => body.reasoning_effort && 'Unrecognized request argument supplied: reasoning_effort',
      { max_tokens: 400 },
    ],
    [
      'LM Studio',
      (body) => body.response_format && "'response_format.type' must be 'json_schema' or 'text'",
      { max_tokens: 400 },
    ],
  ])(
    '%s gives a note from the first moment, and is asked in its own way from then on',
    async (_, objection, options) => {
      const { stored, said, spent, later } = await askTwice(objection)
      expect([stored().notes.length, said(), spent()]).toEqual([2, [], 1400])
      expect(later).toMatchObject([options])
    },
  )

  test.each([
    ['the user’s own option', 'Bad reasoning_effort', { extraBody: { reasoning_effort: 'high' } }],
    ['a limit that is too high', 'max_tokens is too large', {}],
  ])('a refusal of %s is told, and not worked around', async (_, refusal, sidecar) => {
    const { server, said } = await askTwice(() => refusal, sidecar)
    expect([server.requests.length, said()]).toEqual([1, [expect.stringContaining(refusal)]])
  })

  test('an answer that was cut off is told at once, and not paid for again for 10 min', async () => {
    const { server, log, work, said } = await afterFirstRequest({
      reply: says('{"now":"Runn', 700, 'length'),
    })
    expect(said()).toEqual([expect.stringMatching(/cut off.*maxTokens 400/)])
    await work(log, 9 * MINUTE)
    expect(server.requests).toHaveLength(1)
  })
})

describe('the request', () => {
  test.each([
    ['deepseek', { thinking: { type: 'disabled' } }],
    ['ollama', { reasoning_effort: 'none' }],
    ['llama.cpp', { reasoning_effort: 'none', chat_template_kwargs: { enable_thinking: false } }],
    [undefined, { reasoning_effort: 'none' }],
  ])('switches reasoning off for %s', async (provider, off) => {
    const [{ url, body }] = (await afterFirstRequest({ sidecar: { provider } })).server.requests
    const { messages: _, ...options } = body
    expect(url).toBe('/v1/chat/completions')
    expect(options).toEqual({
      model: 'small',
      max_tokens: 400,
      response_format: { type: 'json_object' },
      ...off,
    })
  })

  test('takes members from extraBody, and loses those that are null there', async () => {
    const extraBody = { max_tokens: null, max_completion_tokens: 400 }
    const [{ body }] = (await afterFirstRequest({ sidecar: { extraBody } })).server.requests
    expect([body.max_tokens, body.max_completion_tokens]).toEqual([undefined, 400])
  })

  test.each([
    ['deepseek', ['deepseek-flash', 'deepseek-v4-pro'], 'deepseek-v4-pro'],
    ['deepseek', ['deepseek-flash'], 'deepseek-flash'],
    ['deepseek', null, 'deepseek-flash'],
    ['ollama', ['qwen3:8b', 'gpt-oss:120b-cloud'], 'qwen3:8b'],
    ['ollama', ['qwen3:8b', 'gemma4'], undefined],
  ])('with no model set, %s serving %j is asked for %s', async (provider, models, expected) => {
    const { server, log, work, said } = await afterFirstRequest({
      models,
      sidecar: { provider, model: undefined },
    })
    log.write([['request/header', { header: { config: { model: 'deepseek-v4-pro' } } }]])
    await work(log)
    await work(log)
    expect([server.requests.at(-1)?.body.model, server.listings]).toEqual([expected, 1])
    expect(said()).toEqual(expected ? [] : [expect.stringContaining('sidecar.model')])
  })
})
