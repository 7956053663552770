import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Alarm } from '../../engine/notify/notices.ts'
import type { Clock } from '../../monitor/types.ts'
import { stderrTail } from '../../os/stderr-tail.ts'
import { expandTilde } from '../../store/paths.ts'
import type { Settings } from '../../store/settings-schema.ts'
import type { Language } from '../../text/language.ts'
import { projectName } from '../../text/session-name.ts'
import { describeSession } from '../../text/verdicts/index.ts'
import { messageOf } from '../../util/errors.ts'
import type { Channel, DeliveryFailure } from '../delivery-queue.ts'

const TIME_LIMIT_MS = 30_000

function alertLine(alarm: Alarm, language: Language, at: number): string {
  const { agent, id, state, reason, host, cwd, branch, title, since, episode, cause, evidence } = alarm
  const { headline, body } = describeSession(alarm, language, at)
  const facts = {
    at,
    agent,
    id,
    state,
    reason,
    notify: true,
    host,
    cwd,
    branch,
    title,
    since,
    episode,
    cause,
    evidence,
  }
  return `${JSON.stringify({ ...facts, project: projectName(alarm), headline, body })}\n`
}

/** The user's own program, run once per alarm. One that has started may have acted, so only a failure to start is retried. */
export class OnAlert implements Channel {
  readonly name = 'onAlert'

  constructor(
    private readonly setting: () => Settings['onAlert'],
    private readonly language: () => Language,
    private readonly clock: Clock,
  ) {}

  isConfigured(): boolean {
    return this.setting() !== undefined
  }

  pack(alarms: Alarm[]): Alarm[][] {
    return alarms.map((alarm) => [alarm])
  }

  async deliver(alarms: Alarm[], onSent: () => void): Promise<DeliveryFailure | undefined> {
    const [program, ...args] = [this.setting() ?? []].flat()
    if (program === undefined) return undefined
    const input = alarms.map((alarm) => alertLine(alarm, this.language(), this.clock.now())).join('')
    const detail = await this.#run(expandTilde(program), args, input, onSent).catch(messageOf)
    return detail === undefined ? undefined : { problem: { code: 'on-alert-failed', path: program, detail } }
  }

  /** Resolves to how it failed, if it did. */
  async #run(
    program: string,
    args: string[],
    input: string,
    onStarted: () => void,
  ): Promise<string | undefined> {
    const child = spawn(program, args, { stdio: ['pipe', 'ignore', 'pipe'], windowsHide: true })
    await once(child, 'spawn')
    const complaint = stderrTail(child.stderr)
    // A program need not read its input.
    child.stdin.on('error', () => {}).end(input)
    onStarted()
    const cancel = this.clock.after(TIME_LIMIT_MS, () => {
      child.kill('SIGKILL')
      // Something that it started may hold the pipe open for good.
      child.stderr.destroy()
    })
    await once(child, 'close').finally(cancel)
    if (child.exitCode === 0) return undefined
    if (child.killed) return `stopped after ${TIME_LIMIT_MS / 1000} s`
    return [child.signalCode ?? `exit code ${child.exitCode}`, complaint()].filter(Boolean).join(': ')
  }
}
