import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { Phone } from '../../src/alerts/channels/phone.ts'
import { alarm } from './alarm.ts'

async function server(answer = (response) => response.end('{}')) {
  const requests = []
  const http = createServer(async (request, response) => {
    requests.push({
      url: request.url,
      authorization: request.headers.authorization,
      body: await json(request),
    })
    answer(response)
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void http.close().closeAllConnections())
  return { requests, url: `http://127.0.0.1:${http.address().port}` }
}

const phoneFor = (url, { details = false, token = undefined, language = 'en' } = {}) =>
  new Phone(
    () => ({ server: url, topic: 'mine', details }),
    () => language,
    () => token,
  )

const REPLIED = alarm('shop', 'handed-back', { evidence: { job: 'npm run dev', reply: 'It works.' } })

test('by default it sends the state and the project’s name, and nothing else', async () => {
  const { url, requests } = await server()
  await phoneFor(`${url}/ntfy`, { token: 'tk_abc\n' }).deliver([REPLIED])
  const body = { topic: 'mine', title: 'shop needs you', message: 'Waiting', priority: 3 }
  expect(requests).toEqual([{ url: '/ntfy/', authorization: 'Bearer tk_abc', body }])
})

test('with details it sends what the desktop shows', async () => {
  const { url, requests } = await server()
  await phoneFor(url, { details: true }).deliver([REPLIED])
  expect(requests[0].body.title).toContain('npm run dev')
  expect(requests[0].body.message).toBe('It works.\nFix the login · DSH')
})

test('more than three at once are one message, but a dangerous one goes alone', async () => {
  const { url, requests } = await server()
  const phone = phoneFor(url, { language: 'fr' })
  const alarms = [alarm('x', 'destructive'), ...[...'abcdefg'].map((name) => alarm(name, 'loop'))]
  expect(phone.pack(alarms.slice(0, 4))).toHaveLength(4)
  for (const batch of phone.pack(alarms)) await phone.deliver(batch)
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
  const elsewhere = await server()
  const { url } = await server((response) => response.writeHead(307, { location: elsewhere.url }).end())
  expect(await phoneFor(url, { token: 'tk_abc' }).test()).toMatchObject({
    detail: 'HTTP 307 Temporary Redirect',
  })
  expect(elsewhere.requests).toEqual([])
})

test('a token that cannot go into a header is not quoted', async () => {
  const { url } = await server()
  const problem = await phoneFor(url, { token: 'tk_abc\nxyz' }).test()
  expect(problem.code).toBe('phone-failed')
  expect(JSON.stringify(problem)).not.toContain('tk_abc')
})
