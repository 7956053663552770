/** The desktop app runs DSH with a bundled Node, or with its own executable in Node's place. */
const RUNTIME = /(^|\/)(node(js|-?\d+)?|bun|electron|deepseek[ -]harness)(\.exe)?$/i
const ENTRY = /(^|\/)(dsh|dsh\/lib\/bin\.js|dsh-desktop-host\/lib\/(cli|index)\.js)$/
const DESKTOP_ENTRY = 'dsh-desktop-host/lib/index.js'
const OPTIONS_WITH_A_VALUE = new Set(['-r', '--require', '--import', '--loader', '--env-file'])
const DEFAULT_PORT = '3080'

/** Whether this command line runs DSH, as opposed to one that only mentions it. */
export const isDshCommand = (command: readonly string[]): boolean => parseCommand(command) !== undefined

/** The app or page that shows this DSH process. There is none for a profile that runs in a terminal. */
export function dshLink(command: readonly string[]): string | undefined {
  const dsh = parseCommand(command)
  if (!dsh) return undefined
  if (dsh.entry.endsWith(DESKTOP_ENTRY)) return 'dsh://open'
  if ((optionValue(dsh.args, '--profile') ?? dsh.args[0]) !== 'web') return undefined
  const port = optionValue(dsh.args, '--port') ?? DEFAULT_PORT
  return /^[1-9]\d{0,4}$/.test(port) ? `http://127.0.0.1:${port}/` : undefined
}

function parseCommand(command: readonly string[]): { entry: string; args: string[] } | undefined {
  const [program = '', ...words] = command.map((word) => word.replaceAll('\\', '/'))
  if (!RUNTIME.test(program)) return undefined
  const script = words.findIndex(
    (word, index) => !word.startsWith('-') && !OPTIONS_WITH_A_VALUE.has(words[index - 1] ?? ''),
  )
  const entry = words[script] ?? ''
  return ENTRY.test(entry) ? { entry, args: words.slice(script + 1) } : undefined
}

function optionValue(args: readonly string[], name: string): string | undefined {
  const words = args.flatMap((word) => (word.startsWith(`${name}=`) ? word.split('=') : word))
  return words.includes(name) ? words[words.indexOf(name) + 1] : undefined
}
