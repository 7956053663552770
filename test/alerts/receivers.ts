import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { jsonLines } from '../support/cli.ts'
import { scratchFolder } from '../support/scratch.ts'

/** A server on loopback that takes messages as ntfy does. `phone` is the setting that leads to it. */
export async function phoneServer(answer = (response) => response.end('{}')) {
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
  const url = `http://127.0.0.1:${http.address().port}`
  return {
    requests,
    url,
    phone: { server: url, topic: 'mine' },
    titles: () => requests.map(({ body }) => body.title),
  }
}

/** An `onAlert` program that keeps what it is given. */
export function alertRecorder() {
  const file = join(scratchFolder(), 'a b;$(x).jsonl')
  writeFileSync(file, '')
  const script = 'fs.appendFileSync(process.argv[1], fs.readFileSync(0))'
  return {
    onAlert: [process.execPath, '-e', script, file],
    alerts: () => jsonLines(readFileSync(file, 'utf8')),
  }
}
