/**
 * Each running tray or `watch` publishes its snapshot as `state/<pid>.json`. A command touches `state/request`,
 * and trusts only a snapshot whose logs were read after that. `status --line` loads this file, so keep it light.
 */
import { readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { version } from '../../package.json'
import type { Snapshot } from '../engine/view/snapshot.ts'
import type { BeckonPaths } from './paths.ts'
import type { Settings } from './settings-schema.ts'

const ANSWER_LIMIT_MS = 2000
const ANSWER_POLL_MS = 4
const FOLLOW_POLL_MS = 200
const FOLLOW_ASK_MS = 5000

export interface PublishedState {
  version: string
  pid: number
  /** When the monitor began the read that answered the latest request. */
  readAt: number
  environment: ReturnType<typeof environmentOf>
  language: Settings['language']
  snapshot: Snapshot
}

type StateFilter = (state: PublishedState) => boolean

export const stateFolder = (dataFolder: string): string => join(dataFolder, 'state')
export const stateFile = (dataFolder: string, pid: number): string =>
  join(stateFolder(dataFolder), `${pid}.json`)
export const requestFile = (dataFolder: string): string => join(stateFolder(dataFolder), 'request')

/** All that decides which folders a process watches. `variables` are those that move an agent's folder. */
export const environmentOf = ({ config }: BeckonPaths, variables: readonly string[]) => ({
  config,
  home: homedir(),
  variables: Object.fromEntries(variables.map((name) => [name, process.env[name] ?? ''])),
})

/** Tells that a monitor watches this process's folders, without loading the settings or the agents. */
export const hasSameEnvironment =
  (paths: BeckonPaths): StateFilter =>
  ({ environment }) =>
    isDeepStrictEqual(environment, environmentOf(paths, Object.keys(environment.variables)))

/** The monitor may also list folders that do not exist, such as a default home that a variable has replaced here. */
export const watchesRoots =
  (roots: readonly { agent: { id: string }; path: string }[]): StateFilter =>
  ({ snapshot: { folders } }) => {
    const wanted = new Set(roots.map(({ agent, path }) => `${agent.id}:${path}`))
    return (
      folders.every(({ agent, path, exists }) => wanted.delete(`${agent}:${path}`) || !exists) &&
      wanted.size === 0
    )
  }

/** With no state to read, a command makes its own pass, so no failure here is worth reporting. */
function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}

function readState(dataFolder: string, pid: number): PublishedState | undefined {
  const state = attempt(() => JSON.parse(readFileSync(stateFile(dataFolder, pid), 'utf8')))
  return state?.version === version ? state : undefined
}

export const removeState = (dataFolder: string, pid: number): void =>
  attempt(() => rmSync(stateFile(dataFolder, pid)))

/** The running processes that have published a state. It removes the files of those that were killed. */
export function findPublishers(dataFolder: string): number[] {
  const entries = attempt(() => readdirSync(stateFolder(dataFolder), { withFileTypes: true })) ?? []
  const files = entries.filter((entry) => entry.isFile() && /^[1-9]\d*\.json$/.test(entry.name))
  const pids = files.map(({ name }) => Number.parseInt(name, 10))
  const killed = pids.filter((pid) => !attempt(() => process.kill(pid, 0)))
  for (const pid of killed) removeState(dataFolder, pid)
  return pids.filter((pid) => !killed.includes(pid))
}

/** Has a running monitor read the logs now, and gives its state. Undefined if none that `accepts` takes answers. */
export async function askMonitor(
  dataFolder: string,
  accepts: StateFilter,
): Promise<PublishedState | undefined> {
  const askedAt = new Date()
  const giveUpAt = performance.now() + ANSWER_LIMIT_MS
  attempt(() => utimesSync(requestFile(dataFolder), askedAt, askedAt))
  for (;;) {
    const states = findPublishers(dataFolder)
      .flatMap((pid) => readState(dataFolder, pid) ?? [])
      .filter(accepts)
    // A time in the future is from before the clock was set back.
    const answer = states.find(({ readAt }) => readAt >= askedAt.getTime() && readAt <= Date.now())
    if (answer || states.length === 0) return answer
    if (performance.now() > giveUpAt) {
      // The next command need not wait too. A monitor that was only stopped publishes again when it goes on.
      for (const { pid } of states) removeState(dataFolder, pid)
      return undefined
    }
    await delay(ANSWER_POLL_MS)
  }
}

/** Gives a running monitor's snapshot several times a second, for as long as one answers. */
export async function* followMonitor(dataFolder: string, accepts: StateFilter): AsyncGenerator<Snapshot> {
  for (
    let state = await askMonitor(dataFolder, accepts);
    state;
    state = await askMonitor(dataFolder, accepts)
  ) {
    for (let waited = 0; state && waited < FOLLOW_ASK_MS; waited += FOLLOW_POLL_MS) {
      yield state.snapshot
      await delay(FOLLOW_POLL_MS)
      state = readState(dataFolder, state.pid)
    }
  }
}
