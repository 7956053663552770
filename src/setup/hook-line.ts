import { quote, split } from 'shlex'
import { quoteForPowerShell } from '../os/powershell-quote.ts'
import { definedEntries, type Launch } from './agent-setup.ts'

/** A comment in every shell. By it Beckon knows its own hooks again, wherever it was installed then. */
const MARK = ' # beckon'

/** The shell line that runs the hook: for PowerShell on Windows, else for any Unix shell. */
export function hookLine({ node, script, env, platform }: Launch, agentId: string): string {
  const variables = definedEntries(env)
  const words =
    platform === 'win32'
      ? [
          ...variables.map(([name, value]) => `$env:${name} = ${quoteForPowerShell(value)};`),
          '&',
          ...[node, script].map(quoteForPowerShell),
        ]
      : [...variables.map(([name, value]) => `${name}=${quote(value)}`), ...[node, script].map(quote)]
  return `${words.join(' ')} hook ${agentId}${MARK}`
}

export const isHookLine = (line: unknown): line is string => typeof line === 'string' && line.endsWith(MARK)

/** The program and the script of a line that `hookLine` made. */
export function pathsOfHookLine(line: string): string[] {
  const isPowerShell = /^(?:\$env:|& )/.test(line)
  const words = isPowerShell
    ? Array.from(line.matchAll(/'((?:[^']|'')*)'/g), ([, word = '']) => word.replace(/(['‘’‚‛])\1/g, '$1'))
    : split(line.slice(0, line.lastIndexOf(' hook ')))
  return words.slice(-2)
}
