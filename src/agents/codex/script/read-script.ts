import { asNumber, asRow, parseJson } from '../../shared/fields.ts'
import { parseScript } from './parser.ts'
import { type ScriptCall, Tracer } from './tracer.ts'
import { Scope } from './values.ts'

export interface Script {
  calls: ScriptCall[]
  /** It does nothing that takes time besides making each of those calls once. */
  straight: boolean
  /** It is over a limit, so it may make more calls than these. */
  isPartlyRead?: boolean
  /** From its `// @exec:` line: how long it may run before Codex reports back to the model. */
  yieldMs?: number
}

const PRAGMA = /^\s*\/\/ @exec:(.*)/

/** In code mode a model calls its tools from JavaScript. This finds those calls without running it. */
export function readScript(source: string): Script {
  const pragma = PRAGMA.exec(source)?.[1]
  const yieldMs = pragma === undefined ? undefined : asNumber(asRow(parseJson(pragma)).yield_time_ms)
  const tracer = new Tracer()
  try {
    tracer.visit(parseScript(source), new Scope())
    return { calls: tracer.calls, straight: !tracer.mayLinger, yieldMs }
  } catch (error) {
    // A script with a syntax error runs nothing, which Codex will say itself.
    return { calls: tracer.calls, straight: false, isPartlyRead: !(error instanceof SyntaxError), yieldMs }
  }
}
