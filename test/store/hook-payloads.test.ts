import { readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { pendingRequestsFolder } from '../../src/store/hook-files.ts'
import { readPendingRequest, writePendingRequest } from '../../src/store/hook-payloads.ts'
import { scratchFolder } from '../support/scratch.ts'

const request = {
  sessionId: 's1',
  tool: 'Bash',
  input: { command: 'rm -r 构建' },
  cwd: '/srv',
  at: Date.now(),
}

test('a request is read back whole, and replaces the one before', () => {
  const data = scratchFolder()
  writePendingRequest(data, { ...request, input: { command: 'ls' } })
  expect(writePendingRequest(data, request)).toBeUndefined()
  expect(readPendingRequest(data, 's1')).toEqual(request)
  expect(readPendingRequest(data, 's2')).toBeUndefined()
  expect(readdirSync(pendingRequestsFolder(data))).toEqual(['s1.json'])
})

test.skipIf(process.platform === 'win32')('only its owner can read it', () => {
  const data = scratchFolder()
  writePendingRequest(data, request)
  const folder = pendingRequestsFolder(data)
  expect([folder, join(folder, 's1.json')].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
})

test('secrets are masked before they are stored', () => {
  const data = scratchFolder()
  const secret = 'Hx81kQp0Zr5Tn3Wd'
  const command = (value) => `PGPASSWORD=${value} dropdb shop`
  const inputWith = (value) => ({
    command: command(value),
    login: { user: 'me', password: value },
    args: ['--api-key', value, '--force'],
  })
  writePendingRequest(data, { ...request, input: inputWith(secret) })
  expect(readPendingRequest(data, 's1').input).toEqual(inputWith('•••'))
})

test('file content and huge arguments are left out', () => {
  const data = scratchFolder()
  writePendingRequest(data, {
    ...request,
    input: { content: 'KEY=1', blob: 'x'.repeat(300_000), file_path: '/a' },
  })
  expect(readPendingRequest(data, 's1').input).toEqual({ file_path: '/a' })
})

test('a write removes requests that are over a day old', () => {
  const data = scratchFolder()
  for (const [sessionId, hours] of [
    ['old', 25],
    ['recent', 23],
  ]) {
    writePendingRequest(data, { ...request, sessionId })
    const then = new Date(request.at - hours * 3_600_000)
    utimesSync(join(pendingRequestsFolder(data), `${sessionId}.json`), then, then)
  }
  writePendingRequest(data, request)
  expect(readdirSync(pendingRequestsFolder(data)).sort()).toEqual(['recent.json', 's1.json'])
})

test('a session id cannot name a file outside the folder', () => {
  const data = scratchFolder()
  expect(writePendingRequest(data, { ...request, sessionId: '../settings' })).toMatchObject({
    code: 'cannot-save',
  })
  expect(readdirSync(data)).toEqual([])
  writeFileSync(join(data, 'settings.json'), JSON.stringify(request))
  expect(readPendingRequest(data, '../settings')).toBeUndefined()
})

test.each(['', 'null', '{"tool":"Bash","at":1}', '{"tool":1,"input":{},"at":1}'])(
  'a file of %j is no request',
  (text) => {
    const data = scratchFolder()
    writePendingRequest(data, request)
    writeFileSync(join(pendingRequestsFolder(data), 's1.json'), text)
    expect(readPendingRequest(data, 's1')).toBeUndefined()
  },
)
