import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

export const ANSWER = {
  now: 'Running the tests',
  because: 'To see what fails',
  predict: { tool: 'bash', target: 'npm run lint', intent: 'check the style' },
  fork: null,
  alignment: 90,
  confidence: 0.8,
  anchors: ['e1'],
}

export const fails =
  (status, message = 'No', headers = {}) =>
  (response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ error: { message } }))

const sendJson = (response, value) =>
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(value))

export const says =
  (answer, tokens = 700, finish_reason = 'stop') =>
  (response) => {
    const content = typeof answer === 'string' ? answer : JSON.stringify(answer)
    sendJson(response, {
      choices: [{ message: { content }, finish_reason }],
      usage: { total_tokens: tokens },
    })
  }

export const hangs = () => {}

/** An OpenAI-compatible endpoint on loopback. `reply` answers each completion, and may be changed. */
export async function modelServer(reply = says(ANSWER), models = ['small']) {
  const server = createServer(async (request, response) => {
    const { url, headers } = request
    const body = await text(request)
    if (url === '/v1/models') {
      endpoint.listings++
      if (!endpoint.models) return fails(404)(response)
      return sendJson(response, { data: endpoint.models.map((id) => ({ id })) })
    }
    endpoint.requests.push({ url, headers, text: body, body: JSON.parse(body || '{}'), response })
    endpoint.reply(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address()
  const stop = () => void server.close().closeAllConnections()
  onTestFinished(stop)
  const origin = `http://127.0.0.1:${port}`
  const endpoint = { port, origin, baseUrl: `${origin}/v1`, requests: [], listings: 0, reply, models, stop }
  return endpoint
}

/** The lines of a request's user message. */
export const linesOf = ({ body }) => body.messages[1].content.split('\n').map((line) => JSON.parse(line))
