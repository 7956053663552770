import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { geminiCli } from '../../../src/agents/gemini-cli/index.ts'
import { LogReader } from '../../../src/sessions/log-reader.ts'
import { fixture } from '../../history/logs.ts'
import { fakeClock } from '../../support/fake-clock.ts'
import { rootOf, watchRoots } from '../../support/monitor.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startStandIn } from '../../support/stand-in.ts'

/** A session's own log: the oldest file in `chats`. */
export function logIn(home) {
  const chats = join(home, 'tmp/shop-api/chats')
  const [name] = readdirSync(chats)
    .filter((each) => each.startsWith('session-'))
    .sort()
  return join(chats, name)
}

export function openLog(file) {
  const events = []
  const reader = new LogReader({
    agent: geminiCli,
    file,
    shellTools: [],
    onEvent: (event) => events.push(event),
    onRestart: () => events.splice(0),
  })
  return { reader, read: () => reader.readToEnd().then(() => [...events]) }
}

export const ofKind = (events, wanted) => events.filter(({ kind }) => kind === wanted)

/** Watches a copy of a recording from the time `at`, beside a real process that could have written it. */
export async function liveRecording(name, at) {
  const [user, project] = [scratchFolder(), scratchFolder()]
  const home = join(user, '.gemini')
  const env = { ...process.env, GEMINI_CLI_HOME: user }
  const standIn = await startStandIn('gemini.js', { cwd: project, env })
  cpSync(fixture(name), home, { recursive: true })
  writeFileSync(join(home, 'tmp/shop-api/.project_root'), project)
  const log = logIn(home)
  writeFileSync(log, readFileSync(log))
  return {
    ...standIn,
    home,
    log,
    watch: () => watchRoots([rootOf('gemini-cli', home)], { clock: fakeClock(at) }),
  }
}
