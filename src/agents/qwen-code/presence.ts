import { hostname } from 'node:os'
import type { KnownLog, PresenceOptions, PresenceSource } from '../agent.ts'
import { withHookReports } from '../shared/hook-reports.ts'
import { type AgentProgram, entryPoint, startsSandbox } from '../shared/processes/find.ts'
import { followPidFiles } from '../shared/processes/pid-files.ts'
import { processPresence } from '../shared/processes/presence.ts'
import { withReopenings } from '../shared/reopened.ts'
import { runtimeOf } from './side-files.ts'

const PROGRAM = /(^|\/)(qwen(\.exe)?|qwen-code\/(lib\/)?cli(-entry)?\.js)$/i
/** An editor's or a server's Qwen Code serves any folder, and one with a worktree moves into it. */
const LEAVES_FOLDER = /^(?:serve|--(?:experimental-)?acp|--worktree(?:=.*)?)$/

/** For the sessions that name no process: `-p` runs, those in a sandbox, and those of older releases. */
const program: AgentProgram = {
  matches: (command) => PROGRAM.test(entryPoint(command).path),
  staysInFolder: (command) => !entryPoint(command).args.some((word) => LEAVES_FOLDER.test(word)),
  isContainer: startsSandbox,
}

function namedBy({ file }: KnownLog) {
  const runtime = runtimeOf(file)
  return runtime?.hostname === hostname() ? [{ pid: runtime.pid, ranAt: runtime.openedAt }] : []
}

export function openPresence(options: PresenceOptions): PresenceSource {
  const owners = processPresence(options, program, followPidFiles(namedBy))
  return withHookReports(
    withReopenings(owners, () => (log) => runtimeOf(log.file)?.openedAt),
    options,
  )
}
