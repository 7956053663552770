import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { AgentHook, FinishedCall, HookContext } from '../../hook/agent-hook.ts'
import { readFolder } from '../../sessions/stores/files/layout.ts'
import type { Row } from '../agent.ts'
import { readModelMoment } from '../claude-code/hook-protocol.ts'
import { asText } from '../shared/fields.ts'
import { describeCall } from './calls.ts'
import { dshLayout } from './layout.ts'
import { outcomeOf } from './results.ts'

const PLAIN_ID = /^[\w-]+$/

/** A project's folder is named by a lossy form of its path, so each is tried. */
function findLog(sessionId: string): string | undefined {
  const sessions = join(process.env.DSH_HOME || join(homedir(), '.dsh'), dshLayout.folder)
  if (!PLAIN_ID.test(sessionId) || !existsSync(sessions)) return undefined
  const project = readdirSync(sessions).find((name) => existsSync(join(sessions, name, sessionId)))
  if (project === undefined) return undefined
  const folder = join(sessions, project, sessionId)
  const log = readFolder(dshLayout, folder, [project, sessionId]).logs[0]?.name
  return log && join(folder, log)
}

/** Newer releases of DSH name no log in the payload. */
const logOf = (payload: Row): string | undefined =>
  asText(payload.transcript_path) || findLog(asText(payload.session_id) ?? '')

function finishedCall(payload: Row, { shellTools }: HookContext): FinishedCall {
  const id = asText(payload.tool_use_id) ?? ''
  const call = describeCall(id, asText(payload.tool_name) ?? '', payload.tool_input, { shellTools })
  const text = asText(payload.tool_response) ?? ''
  const ranCommand = call.commands !== undefined
  // The payload has no error flag. DSH opens a tool's own errors so, but a command may print anything.
  const isError = !ranCommand && text.startsWith('Error: ')
  return { id, call, result: { outcome: outcomeOf({ callId: id, text, isError }, ranCommand), text } }
}

export const hook: AgentHook = {
  recognises(payload) {
    const [folder, ...parts] = (logOf(payload) ?? '').split(/[\\/]/).slice(-4)
    return folder === dshLayout.folder && dshLayout.classifyFile(parts) !== undefined
  },
  read: (payload) => readModelMoment(payload, { logOf, finishedCall }),
}
