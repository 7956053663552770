import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeCode } from '../../src/agents/claude-code/index.ts'
import { wordsOf } from '../../src/history/search/words.ts'
import { WorkspaceSearch } from '../../src/history/search/workspace-search.ts'
import { SessionFinder } from '../../src/sessions/session-finder.ts'
import { scratchFolder } from '../support/scratch.ts'
import { START, save, transcript } from './logs.ts'

/** Sessions by id, each a list of prompts. The last is the newest. */
function workspace(sessions, maxBytes = undefined) {
  const path = scratchFolder()
  let writes = 0
  function write(id, prompts) {
    const lines = prompts.map(transcript(id).prompt).join('')
    return save(join(path, 'projects/shop', `${id}.jsonl`), lines, START + 1000 * writes++)
  }
  const files = Object.fromEntries(Object.entries(sessions).map(([id, prompts]) => [id, write(id, prompts)]))
  const index = new WorkspaceSearch(maxBytes)
  async function search(query, limit = 10) {
    const finder = await SessionFinder.over([{ agent: claudeCode, path, local: true }])
    return index.search(await finder.all(), wordsOf(query), limit)
  }
  const ids = async (query) => (await search(query)).hits.map(({ session }) => session.id)
  return { files, write, search, ids }
}

test.each([
  ['Run the MIGRATIONS', 'migrat', true],
  ['Un café, déjà réglé', 'DEJA', true],
  ['Un cafe\u0301 noir', 'café', true],
  ['İstanbul ＡＰＩ', 'api', true],
  ['see src/cart.js:12', '(cart.js)', true],
  ['hit the rate limit', 'rate-limit', true],
  ['call refreshToken()', 'token', true],
  ['MAX_RETRY_COUNT', 'retry', true],
  ['Почини вход', 'ВХОД', true],
  ['修复数据库连接池的泄漏', '连接池', true],
  ['修复数据库连接池的泄漏', '漏', true],
  ['用redis做缓存', 'redis', true],
  ['用redis做缓存', '缓存是怎么做的？', true],
  ['to be or not', 'to be', true],
  ['import it', 'port', false],
  ['a category', 'cat', false],
  ['see src/cart.js', 'cart.ts', false],
  ['the login', 'the checkout', false],
  ['连接数据', '连接池', false],
])('in "%s", "%s" is found: %s', async (text, query, isFound) => {
  expect(await workspace({ s: [text] }).ids(query)).toEqual(isFound ? ['s'] : [])
})

test('ranks words together above words apart, and a rare word above a common one', async () => {
  const { ids, search } = workspace({
    together: ['The webhook needs a retry'],
    apart: ['The webhook', 'A retry'],
    rare: ['The webhook'],
    older: ['A retry'],
    newer: ['A retry'],
    none: ['Nothing'],
  })
  expect(await ids('webhook retry')).toEqual(['together', 'apart', 'rare', 'newer', 'older'])
  expect(await search('webhook retry', 2)).toMatchObject({
    hits: [{ matches: 1 }, { matches: 2 }],
    matchingSessions: 5,
  })
})

test('ranks more mentions, whole words and whole phrases higher', async () => {
  const { ids } = workspace({
    often: ['cache, cache and cache', '登录超时了'],
    once: ['a cache', '超时之后再登录'],
    longer: ['cacheable'],
  })
  expect(await ids('cache')).toEqual(['often', 'once', 'longer'])
  expect(await ids('登录超时')).toEqual(['often', 'once'])
})

test('a snippet shows where the words meet, and nothing of the next message', async () => {
  const filler = 'İ 🙂 filler '.repeat(9000)
  const { search } = workspace({ s: ['Only a retry', `retry ${filler} the webhook\nretry is fixed`, 'Next'] })
  const [best, second] = (await search('webhook retry')).hits[0].snippets
  expect(best.text).toMatch(/^….{40,60}webhook retry is fixed$/)
  expect(second).toEqual({ role: 'user', at: START, text: 'Only a retry' })
})

test('follows logs that grow by half lines, are damaged, rewritten, added and deleted', async () => {
  const { files, write, search, ids } = workspace({ s: ['apple'] })
  expect(await ids('apple')).toEqual(['s'])
  const line = transcript('s', {}, START + 9000).prompt('banana')
  appendFileSync(files.s, `{"type":"from-the-future","text":"banana"}\n${line.slice(0, -30)}`)
  expect(await search('banana')).toMatchObject({ hits: [], sessionsDamaged: 0 })
  appendFileSync(files.s, `${line.slice(-30)}garbage\n`)
  expect(await search('banana apple')).toMatchObject({ hits: [{ matches: 2 }], sessionsDamaged: 1 })

  write('s', ['cherry'])
  write('t', ['apple'])
  expect(await ids('apple banana')).toEqual(['t'])
  expect(await search('cherry')).toMatchObject({ hits: [{ title: 'cherry' }], sessionsDamaged: 0 })
  rmSync(files.s)
  expect(await ids('cherry')).toEqual([])
})

test('searches that overlap count each message once', async () => {
  const { search } = workspace({ s: Array(3000).fill('apple') })
  const results = await Promise.all([search('apple'), search('apple')])
  expect(results.map(({ hits }) => hits[0].matches)).toEqual([3000, 3000])
})

test('past its memory it keeps the newest text, and says what it left out', async () => {
  const long = (word) => `${word} ${'.'.repeat(100_000)}`
  const sessions = { old: [long('apple')], middle: [long('banana'), long('cherry')], new: [long('damson')] }
  const { files, search, ids } = workspace(sessions, 1_000_000)
  expect(await ids('apple banana')).toEqual([])
  expect(await search('cherry damson')).toMatchObject({ matchingSessions: 2, sessionsLeftOut: 2 })
  appendFileSync(files.old, transcript('old', {}, START + 9000).prompt('Go on'))
  expect(await ids('apple')).toEqual(['old'])
})
