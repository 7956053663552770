import type { Row } from '../agents/agent.ts'
import { findingsRaisedBy, freshFindings, turnBeforePrompt } from '../engine/findings/live.ts'
import { claimFindings } from '../store/hook-claims.ts'
import type { HookSettings } from '../store/hook-settings.ts'
import { correctiveLine, turnLine } from '../text/hook.ts'
import type { FinishedCall, HookDialect } from './dialect.ts'
import { type LatestEvents, readLatestEvents } from './latest-events.ts'

export interface HookCall {
  payload: Row
  dialect: HookDialect
  settings: HookSettings
  dataFolder: string
}

async function openLog({ payload, dialect, settings: { shellTools } }: HookCall) {
  const file = dialect.logOf(payload)
  if (!file) return undefined
  return { file, ...(await readLatestEvents(file, dialect.loadDecoder({ file, shellTools }))) }
}

function addWhatIsMissing({ events, append }: LatestEvents, { id, call, result }: FinishedCall): void {
  if (!id || events.some((event) => event.kind === 'result' && event.callId === id)) return
  const isLogged = events.some((event) => event.kind === 'call' && event.call.id === id)
  if (!isLogged && call) append({ kind: 'call', call })
  if (result) append({ kind: 'result', callId: id, outcome: result.outcome, text: result.text })
}

export async function liveAlert(hook: HookCall): Promise<string | undefined> {
  const log = await openLog(hook)
  if (!log) return undefined
  const { events, file } = log
  const { shellTools, findings: options } = hook.settings
  const finished = hook.dialect.finishedCall(hook.payload, { events, shellTools })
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

export async function turnSummary(hook: HookCall): Promise<string | undefined> {
  const log = await openLog(hook)
  log?.append({ kind: 'prompt', text: '' })
  const turn = log && turnBeforePrompt(log.events, hook.settings.findings)
  return turn && turnLine(turn)
}
