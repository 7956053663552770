/** What every registered agent must do. A new agent gets these tests by adding recordings: see recordings.ts. */

import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { AGENTS } from '../../src/agents/registry.ts'
import { readStatus } from '../../src/monitor/status.ts'
import { beckonPaths } from '../../src/store/paths.ts'
import { defaultSettings } from '../../src/store/settings-schema.ts'
import { jsonLines } from '../support/cli.ts'
import { verdictOf } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'
import { run, siblingIn, watchOnly } from './commands.ts'
import { momentsOf, pathOfRecording, recordingsOf } from './recordings.ts'

const SETTLED_AFTER = 20_000

const statusOf = (agent, path, at) =>
  readStatus({ settings: defaultSettings(), roots: [{ agent, path, local: false }], at })

const contentsOf = (home) =>
  readdirSync(home, { recursive: true }).map((entry) => {
    const stats = statSync(join(home, entry))
    return [entry, stats.mtimeMs, stats.isFile() && readFileSync(join(home, entry), 'base64')]
  })

/** Replay shows no change between these two. */
const headline = (view) => verdictOf(view).replace('running/tool', 'running/working')

/** Asks every command about a home, and gives the codes of the problems that they agree on. */
async function expectAgreement(agent, home) {
  const { sessions: recorded } = await statusOf(agent, home, 0)
  const at = Math.max(0, ...recorded.map(({ lastEventAt }) => lastEventAt)) + SETTLED_AFTER
  // Several recordings are of one session, whose exit Beckon would remember.
  rmSync(beckonPaths().data, { recursive: true, force: true })
  watchOnly(agent, home)
  const status = JSON.parse((await run('status', '--json', '--at', `${at}`)).stdout)
  const replay = await run('replay', home, '--json', '--until', `${at}`)
  // Replay reads logs alone, and no status file.
  const fromLogs = await statusOf({ ...agent, loadPresence: undefined }, home, at)

  for (const session of status.sessions) {
    const isIt = ({ id }) => id === session.id
    const problems = status.problems.filter(({ path }) => fromLogs.sessions.find(isIt).files.includes(path))
    expect(headline(jsonLines(replay.stdout).findLast(isIt))).toBe(headline(fromLogs.sessions.find(isIt)))
    for (const { message } of problems) expect(replay.stderr).toContain(message)

    const report = JSON.parse((await run('report', session.id, '--json')).stdout)
    expect(report).toMatchObject({ agent: agent.id, id: session.id, title: session.title, problems })

    const ask = await siblingIn(session.cwd, at)
    // MCP knows of owners, as `status` does without `--at`.
    const live = JSON.parse((await run('status', '--json')).stdout).sessions.find(isIt)
    const listed = (await ask('list_sessions')).sessions.find(isIt)
    expect(listed).toMatchObject({
      agent: agent.id,
      title: session.title,
      verdict: live.state,
      reason: live.reason,
    })
    const isDamaged = problems.some(({ path }) => path === session.file)
    expect((await ask('read_session', { id: session.id })).damaged ?? false).toBe(isDamaged)
  }
  if (status.problems.length === 0 && status.sessions.length > 0) expect(replay.stderr).toBe('')
  return status
}

describe.each(AGENTS)('$name', (agent) => {
  const recordings = recordingsOf(agent)

  test.each(recordings)('%s: status, replay, report and MCP agree, and change nothing', async (name) => {
    const home = pathOfRecording(name)
    const before = contentsOf(home)
    const { problems } = await expectAgreement(agent, home)
    expect([problems, contentsOf(home)]).toEqual([[], before])
  })

  test.for(momentsOf(agent))('%s at %i is %s', async ([name, at, expected]) => {
    const verdicts = (await statusOf(agent, pathOfRecording(name), at)).sessions.map(verdictOf)
    const wanted = expect.stringMatching(new RegExp(`^(${expected})`))
    expect(verdicts.length > 0 ? verdicts : ['idle/no-session']).toContainEqual(wanted)
  })

  test('has recordings with sessions, and every command names rows that it does not understand', async () => {
    const found = await Promise.all(recordings.map((name) => statusOf(agent, pathOfRecording(name), 0)))
    expect(found.some(({ sessions }) => sessions.length > 0)).toBe(true)
    const plain = found.findIndex(({ sessions }) => sessions[0]?.files[0].endsWith('.jsonl'))
    if (plain < 0) return
    const [original, home] = [pathOfRecording(recordings[plain]), scratchFolder()]
    cpSync(original, home, { recursive: true })
    appendFileSync(
      found[plain].sessions[0].files[0].replace(original, home),
      '{"type":"from-the-future"}\n'.repeat(30),
    )
    expect((await expectAgreement(agent, home)).problems).toMatchObject([{ code: 'not-understood' }])
  })
})
