/** Each agent lists its built-in tools in one table, which says what kind of call each makes. */

import type { CallRole } from '../../engine/events/events.ts'
import { SECOND } from '../../engine/time.ts'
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
const TIMEOUT_ARGUMENT =
  /^(?:timeout|(?:max_?)?wait(?:_?time)?|duration)_?(?:in_?)?(?:(ms|millis\w*)|(s|secs?|seconds))?$/i
const LONGEST_IN_SECONDS = 7200

const textAt = (args: Row, path: string): string | undefined =>
  asText(path.split('.').reduce<unknown>((value, key) => Object(value)[key], args))

export function plainShape(role: CallRole, subject: unknown): CallShape {
  const text = asText(subject) ?? ''
  return role === 'write' && text ? { role, subject: text, writes: [text] } : { role, subject: text }
}

/** For a tool that only lets the time in its arguments pass. */
export const sleepShape = (): CallShape => ({ role: 'poll', subject: '', sleeps: true })

/** For a patch in the `*** Update File: path` form, which several agents use. */
export function patchShape(patch: unknown): CallShape {
  const writes = Array.from((asText(patch) ?? '').matchAll(PATCHED_FILE), ([, path = '']) => path.trim())
  return { role: 'write', subject: writes.join(', '), writes }
}

/** The time that a call's own arguments allow it, such as `timeout_ms` or `waitSeconds`. */
function declaredTimeout(args: Row): number | undefined {
  for (const name in args) {
    const [matched, ms, seconds] = TIMEOUT_ARGUMENT.exec(name) ?? []
    // Models also send numbers as strings.
    const amount = matched && typeof args[name] !== 'object' ? Number(args[name]) : 0
    if (!(amount > 1 && Number.isFinite(amount))) continue
    // With no unit named, 300 is taken for seconds and 5000 for milliseconds.
    const isSeconds = seconds || (!ms && amount <= LONGEST_IN_SECONDS && amount % 1000 !== 0)
    return isSeconds ? amount * SECOND : amount
  }
  return undefined
}

function readEntry<Context, Shape>(
  entry: ToolEntry<Context, Shape>,
  args: Row,
  context: Context,
): Shape | CallShape {
  if (typeof entry === 'function') return entry(args, context)
  const [role, ...paths] = entry
  return plainShape(role, paths.map((path) => textAt(args, path)).find(Boolean))
}

/** A tool that takes bare text, not named arguments, finds that text as `input`. */
export function shapeFromTable<Context extends ToolContext, Shape extends CallShape>(
  table: ToolTable<Context, Shape>,
  tool: string,
  input: unknown,
  context: Context,
): Shape | CallShape {
  const entry = Object.hasOwn(table, tool) ? table[tool] : undefined
  const args = typeof input === 'string' ? { input } : asRow(input)
  const shape = entry ? readEntry(entry, args, context) : foreignToolShape(tool, input, context.shellTools)
  shape.timeoutMs ??= declaredTimeout(args)
  return shape
}
