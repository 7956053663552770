import { type AgentProgram, entryPoint } from '../../shared/processes/find.ts'

/** The desktop app runs DSH with a bundled Node, or with its own executable in Node's place. */
const DESKTOP_RUNTIME = /(^|\/)deepseek[ -]harness(\.exe)?$/i
const ENTRY = /(^|\/)(dsh|dsh\/lib\/bin\.js|dsh-desktop-host\/lib\/(cli|index)\.js)$/
const DESKTOP_ENTRY = 'dsh-desktop-host/lib/index.js'
const DEFAULT_PORT = '3080'

export const dshProgram: AgentProgram = {
  matches: (command) => parseCommand(command) !== undefined,
}

/** The app or page that shows this DSH process. There is none for a profile that runs in a terminal. */
export function dshLink(command: readonly string[]): string | undefined {
  const dsh = parseCommand(command)
  if (!dsh) return undefined
  if (dsh.path.endsWith(DESKTOP_ENTRY)) return 'dsh://open'
  if ((optionValue(dsh.args, '--profile') ?? dsh.args[0]) !== 'web') return undefined
  const port = optionValue(dsh.args, '--port') ?? DEFAULT_PORT
  return /^[1-9]\d{0,4}$/.test(port) ? `http://127.0.0.1:${port}/` : undefined
}

function parseCommand(command: readonly string[]) {
  const entry = entryPoint(command, DESKTOP_RUNTIME)
  // A program that is itself called dsh is the distributed shell.
  return entry.isScript && ENTRY.test(entry.path) ? entry : undefined
}

function optionValue(args: readonly string[], name: string): string | undefined {
  const words = args.flatMap((word) => (word.startsWith(`${name}=`) ? word.split('=') : word))
  return words.includes(name) ? words[words.indexOf(name) + 1] : undefined
}
