import type { PresenceOptions, PresenceSource } from '../agent.ts'
import { withPluginPrompts } from '../shared/plugin-prompts.ts'
import { type AgentProgram, entryPoint } from '../shared/processes/find.ts'
import { processPresence } from '../shared/processes/presence.ts'
import { pi } from './index.ts'

/** It renames itself `pi`, except on Windows, where its script's path shows. */
const PROGRAM = /(^|\/)pi(\.exe)?$|\/pi-coding-agent\/dist\/(bundle\/)?cli\.js$/

const program: AgentProgram = {
  matches: (command) => PROGRAM.test(entryPoint(command).path.trim()),
  staysInFolder: true,
}

export const openPresence = (options: PresenceOptions): PresenceSource =>
  withPluginPrompts(processPresence(options, program), options, pi.id)
