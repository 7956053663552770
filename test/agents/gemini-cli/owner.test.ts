import { describe, expect, test } from 'vitest'
import { rowsThatNeed } from '../../support/recordings.ts'
import { liveRecording } from './home.ts'

/** The command that was running when each of these was recorded. */
const RUNNING = {
  'gemini-cli/approved-force-push-running': 'git push --force origin main',
  'gemini-cli/hooks-approved-running': 'rm -rf build && sh build.sh 15',
  'gemini-cli/killed-mid-tool': 'sh build.sh',
  'gemini-cli/subagent-running': 'rm -rf build && sh build.sh 20',
}

const rows = rowsThatNeed('gemini-cli', 'owner')

// Windows shows neither the folder nor the children of another process.
describe.skipIf(process.platform === 'win32')('beside its process', () => {
  test.for(rows)('$name is $expected', async ({ name, copiedAt, at, expected }) => {
    const { agent, startChild, watch } = await liveRecording(name, copiedAt)
    if (RUNNING[name]) await startChild([RUNNING[name]])
    const { pass, verdicts } = await watch()
    await pass()
    if (/closed|died/.test(expected)) await agent.kill()
    await pass(at - copiedAt)
    expect(verdicts()).toEqual([expect.stringMatching(`^(${expected})`)])
  })

  test('a command in a sandbox container is not taken for a pending one', async () => {
    const { name, copiedAt } = rows.find((row) => row.name.endsWith('approved-force-push-running'))
    const { startChild, watch } = await liveRecording(name, copiedAt)
    await startChild(['run', '-i', '--env', 'SANDBOX=sandbox-1'], false)
    const { pass, verdicts } = await watch()
    await pass(60_000)
    expect(verdicts()).toEqual(['running/tool'])
  })
})
