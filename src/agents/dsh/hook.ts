import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { HookDialect } from '../../hook/dialect.ts'
import { readFolder } from '../../sessions/discovery.ts'
import { asText } from '../shared/fields.ts'
import { describeCall } from './calls.ts'
import { dshLayout } from './layout.ts'
import { outcomeOf } from './results.ts'

const PLAIN_ID = /^[\w-]+$/

/** A project's folder is named by a lossy form of its path, so each is tried. */
function findLog(sessionId: string): string | undefined {
  const sessions = join(process.env.DSH_HOME || join(homedir(), '.dsh'), dshLayout.folder)
  const project = readdirSync(sessions).find((name) => existsSync(join(sessions, name, sessionId)))
  if (project === undefined) return undefined
  const folder = join(sessions, project, sessionId)
  const [log] = readFolder(dshLayout, folder, [project, sessionId]).logs
  return log && join(folder, log)
}

export const dshHook: HookDialect = {
  agentId: 'dsh',
  loadDecoder: async (options) => new (await import('./decoder.ts')).DshDecoder(options),

  recognises(payload) {
    const transcript = asText(payload.transcript_path)
    if (!transcript) return payload.hook_event_name !== 'PermissionRequest'
    const [folder, ...parts] = transcript.split(/[\\/]/).slice(-4)
    return folder === dshLayout.folder && dshLayout.classifyFile(parts) !== undefined
  },

  logOf(payload) {
    const sessionId = asText(payload.session_id) ?? ''
    return asText(payload.transcript_path) || (PLAIN_ID.test(sessionId) ? findLog(sessionId) : undefined)
  },

  finishedCall(payload, { shellTools }) {
    const id = asText(payload.tool_use_id) ?? ''
    const call = describeCall(id, asText(payload.tool_name) ?? '', payload.tool_input, {
      shellTools,
    })
    const text = asText(payload.tool_response) ?? ''
    const ranCommand = call.commands !== undefined
    // The payload has no error flag. DSH opens a tool's own errors so, but a command may print anything.
    const isError = !ranCommand && text.startsWith('Error: ')
    return { id, call, result: { outcome: outcomeOf({ callId: id, text, isError }, ranCommand), text } }
  },
}
