import { type Options, parse } from 'acorn'
import { asNumber, asRow, parseJson } from '../../shared/fields.ts'
import { type ScriptCall, Tracer } from './tracer.ts'
import { Scope } from './values.ts'

export interface Script {
  calls: ScriptCall[]
  /** It does nothing that takes time besides making each of those calls once. */
  straight: boolean
  /** From its `// @exec:` line: how long it may run before Codex reports back to the model. */
  yieldMs?: number
}

const MAX_SOURCE_LENGTH = 1_000_000
const PRAGMA = /^\s*\/\/ @exec:(.*)/
const OPTIONS: Options = {
  ecmaVersion: 'latest',
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
}

/** In code mode a model calls its tools from JavaScript. This finds those calls without running it. */
export function readScript(source: string): Script {
  const pragma = PRAGMA.exec(source)?.[1]
  const yieldMs = pragma === undefined ? undefined : asNumber(asRow(parseJson(pragma)).yield_time_ms)
  if (source.length > MAX_SOURCE_LENGTH) return { calls: [], straight: false, yieldMs }
  const tracer = new Tracer()
  try {
    tracer.visit(parse(source, OPTIONS), new Scope())
    return { calls: tracer.calls, straight: !tracer.mayLinger, yieldMs }
  } catch {
    // It is broken, which Codex will say itself, or too long or deep to follow to its end.
    return { calls: tracer.calls, straight: false, yieldMs }
  }
}
