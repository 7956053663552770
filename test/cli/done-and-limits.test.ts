import { join } from 'node:path'
import { expect, test } from 'vitest'
import { answer, ask, event, header, START, THREAD } from '../agents/codex/rows.ts'
import { beckon } from '../support/cli.ts'
import { heldOpen } from '../support/dsh-log.ts'
import { scratchFolder } from '../support/scratch.ts'
import { toLines } from '../support/zstd.ts'

async function status(used_percent, seconds, ...args) {
  const env = { CODEX_HOME: scratchFolder(), TZ: 'UTC' }
  const rate_limits = { primary: { used_percent, resets_at: START / 1000 + 3600 }, secondary: null }
  const rows = [
    header(),
    ask('Go'),
    event('token_count', { rate_limits }),
    answer('Added. Shall I push it now?'),
  ]
  const file = join(env.CODEX_HOME, `sessions/2026/12/01/rollout-2026-12-01T10-00-00-${THREAD}.jsonl`)
  heldOpen(file)(toLines(rows.flat()))
  return (await beckon(['status', '--at', `${START + seconds * 1000}`, ...args], { env })).stdout
}

test('a finished turn is called done, and quotes its question', async () => {
  expect(await status(0, 60)).toMatch(/^✓ Done .*\n {2}Shall I push it now\? · Took/)
  expect(await status(0, 60, '--line')).toMatch(/^✓ Done /)
})

test('a limit shows once over 90% is used, until it resets', async () => {
  expect(await status(93.5, 60)).toContain('Codex has used 93% of its limit, which resets at 11:00')
  expect([await status(90, 60), await status(93.5, 3601)].join()).not.toContain('limit')
})
