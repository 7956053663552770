import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, isAbsolute, join } from 'node:path'
import type { Agent, AgentRoot } from '../src/agents/agent.ts'
import { AGENTS } from '../src/agents/registry.ts'
import { AGENT_IDS, type AgentId, GeneratedLog, WORKSPACE } from './logs.ts'
import { type Env, Running, startTicksOf } from './programs.ts'

const DAY = 86_400_000

export const agentOf = (serial: number): AgentId => AGENT_IDS[serial % AGENT_IDS.length] ?? 'dsh'

const isGenerated = ({ id }: Agent): boolean => AGENT_IDS.some((generated) => generated === id)

/** A throw-away user: every agent's home, with old logs and with sessions that real processes own. */
export class World {
  readonly folder = mkdtempSync(join(tmpdir(), 'beckon-bench-'))
  readonly env: Env
  readonly #owners: Running[] = []
  #serial = 0

  constructor(oldLogs: number, openSessions: number) {
    const beckonHome = join(this.folder, 'beckon')
    mkdirSync(beckonHome)
    writeFileSync(join(beckonHome, 'welcomed'), '')
    this.env = {
      ...process.env,
      HOME: this.folder,
      LANG: 'C.UTF-8',
      TMUX_TMPDIR: this.folder,
      BECKON_HOME: beckonHome,
      DSH_HOME: this.homeOf('dsh'),
      CLAUDE_CONFIG_DIR: this.homeOf('claude-code'),
      CODEX_HOME: this.homeOf('codex'),
    }
    for (const agent of AGENTS) if (!isGenerated(agent)) this.#copyRecording(agent)
    for (let i = 0; i < oldLogs; i++) this.oldLog(agentOf(i), 2 + (i % 300))
    for (let i = 0; i < openSessions; i++) {
      const log = this.newLog(agentOf(i), Date.now() - DAY / 24)
      log.growTo(100_000, Date.now() - DAY / 24)
      log.endTurn(Date.now() - 600_000)
      log.close()
      this.own(agentOf(i), log, 'idle')
    }
  }

  homeOf(agent: AgentId): string {
    return join(this.folder, agent)
  }

  roots(): AgentRoot[] {
    return AGENTS.map((agent) => ({
      agent,
      path: join(this.folder, isGenerated(agent) ? agent.id : agent.home({})),
      local: true,
    }))
  }

  /** An agent whose logs are not generated gets one of its recordings, two days old. */
  #copyRecording(agent: Agent): void {
    const recordings = join('test/fixtures', agent.id)
    const home = agent.home({})
    if (!existsSync(recordings) || isAbsolute(home)) return
    const copy = join(this.folder, home)
    cpSync(join(recordings, readdirSync(recordings)[0] ?? ''), copy, { recursive: true })
    const at = new Date(Date.now() - 2 * DAY)
    for (const entry of readdirSync(copy, { recursive: true, encoding: 'utf8' }))
      utimesSync(join(copy, entry), at, at)
  }

  newLog(agent: AgentId, at = Date.now()): GeneratedLog {
    return new GeneratedLog(agent, this.homeOf(agent), this.#serial++, at)
  }

  oldLog(agent: AgentId, daysAgo: number): GeneratedLog {
    const at = Date.now() - daysAgo * DAY
    const log = this.newLog(agent, at)
    log.endTurn(at)
    log.close(at)
    return log
  }

  /** Starts a process that holds the session as its agent would. It ends when its input does. */
  own(agent: AgentId, { id, file }: GeneratedLog, status: 'idle' | 'busy'): void {
    if (agent === 'claude-code') {
      const owner = new Running('cat', [], this.env)
      const { pid } = owner
      const times = { startedAt: Date.now(), statusUpdatedAt: Date.now() }
      const content = { pid, procStart: startTicksOf(pid), sessionId: id, cwd: WORKSPACE, status, ...times }
      mkdirSync(join(this.homeOf(agent), 'sessions'), { recursive: true })
      writeFileSync(join(this.homeOf(agent), 'sessions', `${pid}.json`), JSON.stringify(content))
      this.#owners.push(owner)
      return
    }
    const lock =
      agent === 'dsh'
        ? join(dirname(file), 'session.lock')
        : join(this.homeOf(agent), 'thread-writer-locks', `${id}.lock`)
    mkdirSync(dirname(lock), { recursive: true })
    this.#owners.push(new Running('flock', ['--no-fork', lock, 'cat'], this.env))
  }

  async remove(): Promise<void> {
    await Promise.all(this.#owners.map((owner) => owner.stop()))
    rmSync(this.folder, { recursive: true, force: true })
  }
}

export async function withWorld<Result>(
  world: World,
  use: (world: World) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(world)
  } finally {
    await world.remove()
  }
}
