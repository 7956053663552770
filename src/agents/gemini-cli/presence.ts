import type { PresenceOptions, PresenceSource } from '../agent.ts'
import { withHookReports } from '../shared/hook-reports.ts'
import { type AgentProgram, entryPoint, startsSandbox } from '../shared/processes/find.ts'
import { processPresence } from '../shared/processes/presence.ts'

const PROGRAM = /(^|\/)(gemini(\.js|\.exe)?|gemini-cli\/dist\/index\.js)$/i
/** An editor's Gemini CLI serves any folder, and one with a worktree moves into it. */
const LEAVES_FOLDER = /^(?:--(?:experimental-)?acp|--worktree(?:=.*)?|-w)$/

const program: AgentProgram = {
  matches: (command) => PROGRAM.test(entryPoint(command).path),
  staysInFolder: (command) => !entryPoint(command).args.some((word) => LEAVES_FOLDER.test(word)),
  isContainer: startsSandbox,
}

export const openPresence = (options: PresenceOptions): PresenceSource =>
  withHookReports(processPresence(options, program), options)
