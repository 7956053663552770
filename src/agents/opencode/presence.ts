import { MINUTE } from '../../engine/time.ts'
import type { KnownLog, PresenceOptions, PresenceSource } from '../agent.ts'
import { withPluginPrompts } from '../shared/plugin-prompts.ts'
import { type AgentProcess, type AgentProgram, entryPoint } from '../shared/processes/find.ts'
import { processPresence } from '../shared/processes/presence.ts'
import { AUTO_ANSWER_MS } from './calls.ts'
import { openFiles, splitSource } from './files.ts'
import { opencode } from './index.ts'

/** From npm it is `opencode.exe` on every system, and the desktop app runs `opencode-cli`. */
const PROGRAM = /(^|\/)\.?opencode(-cli)?(\.exe)?$/i
const SERVER_COMMANDS: ReadonlySet<string> = new Set(['serve', 'web', 'acp'])
/** A terminal's opencode opens its project within this time of starting, even on a busy machine. */
const LONGEST_START = 2 * MINUTE

/** A server runs the sessions of any folder. Version 2 runs all of its sessions in one. */
const isServer = (command: readonly string[]): boolean =>
  entryPoint(command).args.some((word) => SERVER_COMMANDS.has(word))

/** Several windows can be open in one folder. The text log has no pid, but tells when a session's own began. */
function mayRun({ command, startedAt }: AgentProcess, { id, file }: KnownLog): boolean {
  const openedAt = openFiles(splitSource(file).path).log.notes.startOfRunIn(id)
  if (openedAt === undefined) return true
  // Older logs round their times down to the second.
  return startedAt < openedAt + 1000 && (isServer(command) || openedAt - startedAt < LONGEST_START)
}

const program: AgentProgram = {
  matches: (command) => PROGRAM.test(entryPoint(command).path),
  staysInFolder: (command) => !isServer(command),
  mayRun,
}

export const openPresence = (options: PresenceOptions): PresenceSource =>
  withPluginPrompts(processPresence(options, program), options, opencode.id, AUTO_ANSWER_MS)
