import type { Dialect, ShellCommand } from '../../../engine/events/events.ts'

const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i
const WINDOWS_SHELL = /(?:^|[\\/])(?:powershell|pwsh|cmd)(?:\.exe)?$/i
const POSIX_SHELL = /(?:^|[\\/])(?:ba|z|da)?sh(?:\.exe)?$/i
const SCRIPT_FLAG = /^(?:-l?c|-command)$/i
const PLAIN_WORD = /^[\w@%+=:,./-]+$/

export const dialectOfFolder = (cwd: string): Dialect => (WINDOWS_PATH.test(cwd) ? 'powershell' : 'bash')

export function dialectOfShell(program: string | undefined): Dialect | undefined {
  if (program === undefined) return undefined
  if (WINDOWS_SHELL.test(program)) return 'powershell'
  return POSIX_SHELL.test(program) ? 'bash' : undefined
}

const quote = (word: string): string => (PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)

/** Older tools take a program and its arguments, which nearly always are a shell and its script. */
export function commandOfArgv(argv: readonly string[]): ShellCommand {
  const dialect = dialectOfShell(argv[0])
  const script = argv.at(-1)
  if (dialect && script !== undefined && SCRIPT_FLAG.test(argv.at(-2) ?? '')) return { text: script, dialect }
  return { text: argv.map(quote).join(' '), dialect: 'bash' }
}
