/** Each agent lists its built-in tools in one table, which says what kind of call each makes. */

import type { CallRole } from '../../engine/events/events.ts'
import type { DecoderOptions, Row } from '../agent.ts'
import { asRow, asText } from './fields.ts'
import { type CallShape, foreignToolShape } from './shell-calls.ts'

export type ToolContext = Pick<DecoderOptions, 'shellTools'>

/**
 * A role and the arguments that may name the call's subject, such as `['web', 'url', 'queries.0']`.
 * The subject of a `write` is the file that it writes. A tool that needs more than this gets a function.
 */
export type ToolEntry<Context, Shape> =
  readonly [role: CallRole, ...subjectPaths: string[]] | ((args: Row, context: Context) => Shape)

export type ToolTable<Context = ToolContext, Shape = CallShape> = Record<string, ToolEntry<Context, Shape>>

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm

const textAt = (args: Row, path: string): string | undefined =>
  asText(path.split('.').reduce<unknown>((value, key) => Object(value)[key], args))

export function plainShape(role: CallRole, subject: unknown): CallShape {
  const text = asText(subject) ?? ''
  return role === 'write' && text ? { role, subject: text, writes: [text] } : { role, subject: text }
}

/** For a patch in the `*** Update File: path` form, which several agents use. */
export function patchShape(patch: unknown): CallShape {
  const writes = Array.from((asText(patch) ?? '').matchAll(PATCHED_FILE), ([, path = '']) => path.trim())
  return { role: 'write', subject: writes.join(', '), writes }
}

/** A tool that takes bare text, not named arguments, finds that text as `input`. */
export function shapeFromTable<Context extends ToolContext, Shape extends CallShape>(
  table: ToolTable<Context, Shape>,
  tool: string,
  input: unknown,
  context: Context,
): Shape | CallShape {
  const entry = Object.hasOwn(table, tool) ? table[tool] : undefined
  if (!entry) return foreignToolShape(tool, input, context.shellTools)
  const args = typeof input === 'string' ? { input } : asRow(input)
  if (typeof entry === 'function') return entry(args, context)
  const [role, ...paths] = entry
  return plainShape(role, paths.map((path) => textAt(args, path)).find(Boolean))
}
