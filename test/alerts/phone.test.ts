import { expect, test, vi } from 'vitest'
import { Phone } from '../../src/alerts/channels/phone.ts'
import { alarm } from './alarm.ts'
import { phoneServer } from './receivers.ts'

const phoneFor = (url, { details = false, token = undefined, language = 'en' } = {}) =>
  new Phone(
    () => ({ server: url, topic: 'mine', details }),
    () => language,
    () => token,
  )

const REPLIED = alarm('shop', 'handed-back', { evidence: { job: 'npm run dev', reply: 'It works.' } })

test('by default it sends the state and the project’s name, and nothing else', async () => {
  const { url, requests } = await phoneServer()
  await phoneFor(`${url}/ntfy`, { token: 'tk_abc\n' }).deliver([REPLIED], () => {})
  const body = { topic: 'mine', title: 'shop needs you', message: 'Done', priority: 3 }
  expect(requests).toEqual([{ url: '/ntfy/', authorization: 'Bearer tk_abc', body }])
})

test('with details it sends what the desktop shows', async () => {
  const { url, requests } = await phoneServer()
  await phoneFor(url, { details: true }).deliver([REPLIED], () => {})
  expect(requests[0].body.title).toContain('npm run dev')
  expect(requests[0].body.message).toBe('It works.\nFix the login · DSH')
})

test('more than three at once are one message, but a dangerous one goes alone', async () => {
  const { url, requests } = await phoneServer()
  const phone = phoneFor(url, { language: 'fr' })
  const alarms = [alarm('x', 'destructive'), ...[...'abcdefg'].map((name) => alarm(name, 'loop'))]
  expect(phone.pack(alarms.slice(0, 4))).toHaveLength(4)
  for (const batch of phone.pack(alarms)) await phone.deliver(batch, () => {})
  expect(requests.map(({ body }) => body)).toMatchObject([
    { title: 'x a besoin de vous', priority: 5 },
    {
      title: '7 sessions ont besoin de vous',
      message: expect.stringMatching(/^a · .*\net 2 de plus$/s),
      priority: 4,
    },
  ])
})

test('a redirect is a failure, and is not followed', async () => {
  const elsewhere = await phoneServer()
  const { url } = await phoneServer((response) => response.writeHead(307, { location: elsewhere.url }).end())
  expect(await phoneFor(url, { token: 'tk_abc' }).test()).toMatchObject({
    detail: 'HTTP 307 Temporary Redirect',
  })
  expect(elsewhere.requests).toEqual([])
})

test.each([
  [
    429,
    '{"code":42908,"http":429,"error":"limit reached: daily message quota reached"}',
    'HTTP 429 limit reached: daily message quota reached',
    true,
  ],
  [502, '<html>nginx</html>', 'HTTP 502 Bad Gateway', false],
])('a %d is a failure with the reason that the server gave', async (status, body, detail, isRefusal) => {
  const { url } = await phoneServer((response) => response.writeHead(status).end(body))
  const onSent = vi.fn()
  expect(await phoneFor(url).deliver([REPLIED], onSent)).toMatchObject({ problem: { detail }, isRefusal })
  expect(onSent).not.toHaveBeenCalled()
})

test('a token that cannot go into a header is not quoted', async () => {
  const { url } = await phoneServer()
  const problem = await phoneFor(url, { token: 'tk_abc\nxyz' }).test()
  expect(problem.code).toBe('phone-failed')
  expect(JSON.stringify(problem)).not.toContain('tk_abc')
})
