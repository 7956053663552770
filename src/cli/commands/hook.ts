import { writeSync } from 'node:fs'
import type { Agent, Row } from '../../agents/agent.ts'
import { AGENTS, agentById } from '../../agents/registry.ts'
import type { HookEvent } from '../../hook/agent-hook.ts'
import type { HookCall } from '../../hook/lines.ts'
import { readPayload } from '../../hook/payload.ts'
import { rememberHomes } from '../../sessions/roots.ts'
import { namesIn, pendingRequestsFolder } from '../../store/hook-files.ts'
import type { Answer } from '../../store/hook-payloads.ts'
import { loadHookSettings } from '../../store/hook-settings.ts'
import { beckonPaths } from '../../store/paths.ts'

const STDOUT = 1

async function senderOf(payload: Row): Promise<Agent | undefined> {
  const hooks = await Promise.all(AGENTS.map((agent) => agent.loadHook?.()))
  const senders = AGENTS.filter((_, index) => hooks[index]?.recognises?.(payload))
  return senders.length === 1 ? senders[0] : undefined
}

async function clearRequests(answer: Answer | undefined, dataFolder: string): Promise<void> {
  if (namesIn(pendingRequestsFolder(dataFolder)).length === 0) return
  const { answers, removePendingRequests } = await import('../../store/hook-payloads.ts')
  removePendingRequests(
    dataFolder,
    Date.now(),
    (request) => (answer && answers(answer, request)) || undefined,
  )
}

/** What to print for the agent, if anything. Each part loads its code only when it is switched on. */
async function respond(event: HookEvent, hook: HookCall): Promise<object | undefined> {
  const { pendingCommand, liveAlerts, turnSummary } = hook.settings.hooks
  const startedAt = Math.round(performance.timeOrigin)
  if (event.kind === 'state-reported') {
    const { writeHookReport } = await import('../../store/hook-reports.ts')
    const report = { ...event.state, since: startedAt, pid: process.ppid }
    writeHookReport(hook.dataFolder, hook.agent.id, event.sessionId, report)
    return undefined
  }
  if (event.kind === 'approval-asked') {
    if (!pendingCommand) return undefined
    const { writePendingRequest } = await import('../../store/hook-payloads.ts')
    writePendingRequest(hook.dataFolder, { ...event.request, at: startedAt })
    return undefined
  }
  await clearRequests(event.answer, hook.dataFolder)
  if (!(event.kind === 'call-finished' ? liveAlerts : turnSummary)) return undefined
  const lines = await import('../../hook/lines.ts')
  const line = await (event.kind === 'call-finished'
    ? lines.liveAlert(event, hook)
    : lines.turnSummary(event, hook))
  return line ? event.output(line) : undefined
}

async function serve(agentId: string | undefined): Promise<void> {
  const payload = await readPayload(process.stdin)
  const agent = agentId ? agentById(agentId) : await senderOf(payload)
  const event = (await agent?.loadHook?.())?.read(payload)
  if (!agent || !event) return
  const paths = beckonPaths()
  const output = await respond(event, {
    agent,
    settings: await loadHookSettings(paths),
    dataFolder: paths.data,
  })
  if (output) writeSync(STDOUT, `${JSON.stringify(output)}\n`)
}

/** Never rejects. An agent would show any complaint to its user, or take it for a refusal of the call. */
export async function run(agentId: string | undefined): Promise<void> {
  await Promise.allSettled([serve(agentId), rememberHomes(beckonPaths().data)])
}
