import { quote, split } from 'shlex'
import { quoteForPowerShell } from '../os/powershell-quote.ts'
import { definedEntries, type Launch } from './agent-setup.ts'

/** A comment in every shell. By it Beckon knows its own hooks again, wherever it was installed then. */
const MARK = ' # beckon'

function powerShellLine({ node, script, env }: Launch, args: string, mustNotFail: boolean): string {
  const variables = definedEntries(env).map(([name, value]) => `$env:${name} = ${quoteForPowerShell(value)};`)
  const line = [...variables, '&', ...[node, script].map(quoteForPowerShell), args].join(' ')
  return mustNotFail ? `${line} 2>$null; exit 0` : line
}

function unixLine({ node, script, env }: Launch, args: string, mustNotFail: boolean): string {
  const variables = definedEntries(env).map(([name, value]) => `${name}=${quote(value)}`)
  const command = [quote(node), quote(script), args]
  if (!mustNotFail) return [...variables, ...command].join(' ')
  // With `exec`, the hook's parent is still the agent and not a shell.
  const guard = `test -x ${quote(node)} && test -f ${quote(script)} || exit 0;`
  return [guard, ...variables, 'exec', ...command].join(' ')
}

/** The shell line that runs the hook: for PowerShell on Windows, else for any Unix shell. */
export const hookLine = (launch: Launch, agentId: string, mustNotFail = false): string =>
  (launch.platform === 'win32' ? powerShellLine : unixLine)(launch, `hook ${agentId}`, mustNotFail) + MARK

export const isHookLine = (line: unknown): line is string => typeof line === 'string' && line.endsWith(MARK)

/** Node's arguments where no shell is used. The hook ignores the last one, which is the mark. */
export const hookArguments = ({ script }: Launch, agentId: string): string[] => [
  script,
  'hook',
  agentId,
  MARK.trim(),
]

export const isHookArguments = (args: unknown): args is unknown[] =>
  Array.isArray(args) && args.at(-1) === MARK.trim()

/** The program and the script of a line that `hookLine` made. */
export function pathsOfHookLine(line: string): string[] {
  const isPowerShell = /^(?:\$env:|& )/.test(line)
  const words = isPowerShell
    ? Array.from(line.matchAll(/'((?:[^']|'')*)'/g), ([, word = '']) => word.replace(/(['‘’‚‛])\1/g, '$1'))
    : split(line.slice(0, line.lastIndexOf(' hook ')))
  return words.slice(-2)
}
