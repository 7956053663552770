import type { CallRole, ShellCommand, ToolCall } from '../../engine/events/events.ts'
import { isSecretName } from '../../engine/secrets/names.ts'
import type { DecoderOptions } from '../agent.ts'
import { asRow, asText } from './fields.ts'

// A loose match is the safe side here: taking a command for a poll can only hold an alarm back.
const SLEEPS = /(?:^|[\s;&|({'"])(?:sleep|start-sleep)\s+[-\d$"'.(]/i

/** A command that sleeps is waiting on other work. */
export const roleOfCommands = (commands: readonly ShellCommand[]): CallRole =>
  commands.some(({ text }) => SLEEPS.test(text)) ? 'poll' : 'shell'

/** What a call is, apart from its id, tool and arguments. */
export type CallShape = Omit<ToolCall, 'id' | 'tool' | 'args'>

export const shellShape = (command: ShellCommand): CallShape => ({
  role: roleOfCommands([command]),
  subject: command.text,
  commands: [command],
})

/** For a tool that the agent does not ship: one of the user's `shellTools`, else named by its first text argument. */
export function foreignToolShape(
  tool: string,
  args: unknown,
  shellTools: DecoderOptions['shellTools'],
): CallShape {
  const shell = shellTools.find(({ name }) => name === tool)
  const text = shell && asText(asRow(args)[shell.argument])
  if (shell && text) return shellShape({ text, dialect: shell.dialect })
  // Apart from its name, a password could not be told from any other word.
  const subject =
    Object.entries(asRow(args))
      .map(([name, value]) => (isSecretName(name) ? '' : asText(value)))
      .find(Boolean) ?? ''
  return { role: 'other', subject, foreignCalls: [{ tool, args }] }
}
