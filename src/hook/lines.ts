import type { Agent } from '../agents/agent.ts'
import { findingsRaisedBy, freshFindings, turnBeforePrompt } from '../engine/findings/live.ts'
import { claimFindings } from '../store/hook-claims.ts'
import type { HookSettings } from '../store/hook-settings.ts'
import { correctiveLine, turnLine } from '../text/hook.ts'
import type { CallFinished, FinishedCall, PromptSubmitted } from './agent-hook.ts'
import { type LatestEvents, readLatestEvents } from './latest-events.ts'

export interface HookCall {
  agent: Agent
  settings: HookSettings
  dataFolder: string
}

const openLog = (file: string, { agent, settings: { shellTools } }: HookCall) =>
  readLatestEvents(agent, { file, shellTools })

function addWhatIsMissing({ events, append }: LatestEvents, { id, call, result }: FinishedCall): void {
  if (!id || events.some((event) => event.kind === 'result' && event.callId === id)) return
  const isLogged = events.some((event) => event.kind === 'call' && event.call.id === id)
  if (!isLogged && call) append({ kind: 'call', call })
  if (result) append({ kind: 'result', callId: id, outcome: result.outcome, text: result.text })
}

export async function liveAlert(
  { log: file, describeCall }: CallFinished,
  hook: HookCall,
): Promise<string | undefined> {
  const log = await openLog(file, hook)
  const { events } = log
  const { shellTools, findings: options } = hook.settings
  const finished = describeCall({ events, shellTools })
  addWhatIsMissing(log, finished)
  const fresh = freshFindings(events, options)
  if (fresh.length === 0) return undefined
  try {
    return correctiveLine(claimFindings(hook.dataFolder, file, fresh))
  } catch {
    // In an agent's sandbox Beckon's data folder is read-only.
    return correctiveLine(findingsRaisedBy(finished.id, events, options))
  }
}

export async function turnSummary(prompt: PromptSubmitted, hook: HookCall): Promise<string | undefined> {
  const log = await openLog(prompt.log, hook)
  log.append({ kind: 'prompt', text: '' })
  const turn = turnBeforePrompt(log.events, hook.settings.findings)
  return turn && turnLine(turn)
}
