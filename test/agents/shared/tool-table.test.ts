import { expect, test } from 'vitest'
import { shapeFromTable } from '../../../src/agents/shared/tool-table.ts'

const TOOLS = { search: ['web', 'url', 'queries.0.text'], save: ['write', 'path'] }
const shapeOf = (tool, args) => shapeFromTable(TOOLS, tool, args, { shellTools: [] })

test('the subject is the first of the listed arguments that the call has', () => {
  expect(shapeOf('search', { queries: [{ text: 'zstd' }] })).toEqual({ role: 'web', subject: 'zstd' })
  expect(shapeOf('search', { queries: null })).toEqual({ role: 'web', subject: '' })
})

test('a write names its file', () => {
  expect(shapeOf('save', { path: 'a.ts' }).writes).toEqual(['a.ts'])
})

test.each([
  [{ timeout: 300_000 }, 300_000],
  [{ timeout: 5000 }, 5000],
  [{ timeout: '300' }, 300_000],
  [{ timeout_ms: 300 }, 300],
  [{ timeoutSeconds: 9000 }, 9_000_000],
  [{ max_wait_seconds: 60 }, 60_000],
  [{ wait: true }, undefined],
  [{ timeout: -1 }, undefined],
  [{ timeouts_seen: 40 }, undefined],
])('any tool called with %j declares %s ms', (args, ms) => {
  expect(shapeOf('mcp__ci__await', args).timeoutMs).toBe(ms)
})
