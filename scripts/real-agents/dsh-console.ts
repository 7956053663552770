// The DSH that can be installed has a web page and no terminal program. This stands in for the page, so that
// DSH is driven like the other agents: it starts `dsh web`, prints what happens, and sends what is typed.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createInterface, emitKeypressEvents } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { PACKAGES } from './places.ts'

const API = '127.0.0.1:3080/api'

async function post(path: string, body: object) {
  const headers = { 'content-type': 'application/json' }
  return (
    await fetch(`http://${API}/${path}`, { method: 'POST', headers, body: JSON.stringify(body) })
  ).json()
}

async function request(method: string, payload: object) {
  const { result } = await post(method, { type: 'client-request', rpcId: randomUUID(), method, payload })
  if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
  return result.value
}

const newSession = async (): Promise<string> =>
  (await request('session.create', { cwd: process.cwd() })).sessionId

spawn('node', [`${PACKAGES}/@deepseek-ai/dsh/lib/bin.js`, 'web', '--no-open'], { stdio: ['ignore', 1, 2] })
while (!(await request('session.list', {}).catch(() => undefined))) await sleep(300)
let sessionId = await newSession()
/** Answers the open approval or question: Enter accepts it, and Escape refuses. */
let answer: ((isAccepted: boolean) => unknown) | undefined

const events = new WebSocket(`ws://${API}/events.mux`)
events.onmessage = ({ data }) => {
  const { rpcId, payload } = JSON.parse(data)
  const respond = (value: object) =>
    post('respond', { type: 'client-response', rpcId, result: { ok: true, value: { sessionId, ...value } } })
  if (payload.type === 'approval/requested') {
    console.log('Allow this call?')
    answer = (isAccepted) =>
      respond({ approvalId: payload.approvalId, outcome: isAccepted ? 'allowed-once' : 'rejected' })
  } else if (payload.type === 'question/requested') {
    const [{ id, question, options }] = payload.questions
    console.log(question)
    answer = () => respond({ answer: { answers: [{ id, selected: [options[0].label] }] } })
  } else if (payload.event?.type === 'assistant/message') {
    for (const { text } of payload.event.data.message.content) if (text) console.log(text)
  } else if (payload.event?.type === 'turn/end') {
    console.log(JSON.stringify(payload.event.data.reason))
  }
}
await once(events, 'open')
console.log('DSH is ready')

emitKeypressEvents(process.stdin)
process.stdin.on('keypress', (_text, { name }) => {
  if (name !== 'return' && name !== 'escape') return
  answer?.(name === 'return')
  answer = undefined
})
for await (const text of createInterface({ input: process.stdin, output: process.stdout })) {
  if (text === '/new') sessionId = await newSession()
  else if (text.startsWith('/'))
    await request('commands/execute', { args: { agentId: sessionId, line: text, images: [] } })
  else if (text)
    await request('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
}
