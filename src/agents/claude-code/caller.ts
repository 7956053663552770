import { join } from 'node:path'
import type { ReadClues } from '../../mcp/caller-clues.ts'
import { ancestry, systemProcesses } from '../../os/processes.ts'
import type { AgentRoot } from '../agent.ts'
import { asText } from '../shared/fields.ts'
import { Owners } from './presence/owners.ts'
import { createPidDomainTest } from './presence/pid-domain.ts'
import { type Status, StatusFiles } from './presence/status-files.ts'

/** A shell, `npx` or a `.cmd` shim stays between the agent and the server, with the server's command as its own. */
const RUNS_THE_SERVER = /\bmcp["']?\s*$/

function statusesUnder(roots: readonly AgentRoot[]): Status[] {
  const homes = roots.filter(({ local }) => local)
  return homes.flatMap(({ path }) => new StatusFiles(join(path, 'sessions')).read(() => {}))
}

/** A killed process leaves its file behind, and its pid may have passed to another. */
async function sessionOfProcess(pid: number | undefined, statuses: Status[]): Promise<string | undefined> {
  const isOwnDomain = createPidDomainTest()
  const named = statuses.filter((status) => status.process.pid === pid && isOwnDomain(status.pidDomain))
  const claims = await new Owners().check(named, Date.now())
  const ids = claims.filter(({ owner }) => owner !== 'gone').map(({ status }) => status.sessionId)
  return ids.length === 1 ? ids[0] : undefined
}

async function processAboveWrappers(): Promise<number | undefined> {
  const above = ancestry(process.ppid, (await systemProcesses().list()) ?? [])
  return above.find(({ command }) => !RUNS_THE_SERVER.test(command.join(' ')))?.pid
}

/**
 * A call can run before it is in the log, so its id alone is not enough. The status file follows `/clear`
 * and `/resume`, which the session id in the server's environment does not.
 */
export const readClues: ReadClues = async ({ client, meta }, roots) => {
  const callId = asText(meta['claudecode/toolUseId'])
  const statuses = statusesUnder(roots)
  let id = await sessionOfProcess(process.ppid, statuses)
  if (id === undefined && callId === undefined && client !== 'claude-code') return undefined
  id ??= await sessionOfProcess(await processAboveWrappers(), statuses)
  return { id, isTheCall: callId ? (call) => call.id === callId : undefined }
}
