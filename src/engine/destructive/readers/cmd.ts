import { callOf, type Reading, type Scope, type Script } from '../call.ts'
import { resolvePath, TEMP } from '../paths.ts'

/** Up to the next `&`, `|` or line break that is neither quoted nor escaped. */
const COMMAND = /(?:"[^"\n]*"?|\^[\s\S]|>&|[^&|\n"^])+/g
const WORD = /(?:"[^"]*"?|[^\s"])+/g
const REDIRECTION = /\d?>>?\s*(?:&\d|[^\s"]+)/g
const OPERAND = String.raw`(?:"[^"]*"|[^\s"=]+)`
/** What may stand before a command: a bracket, `call`, `start`, or the head of an `if` or a `for`. */
const LEAD = new RegExp(
  String.raw`^(?:[\s@()]|else\b|call\s|start\s+(?:"[^"]*"\s+)?(?:/\w+\s+)*|for\s[^(]*\(([^)]*)\)\s*do\b|if\s+(?:/i\s+)?(?:not\s+)?(?:(?:exist|defined|errorlevel)\s+|${OPERAND}\s*(?:==|equ|neq)\s*)${OPERAND})`,
  'i',
)
const MAX_LINE = 8191

const expanded = (text: string, { variables }: Scope): string =>
  text.replace(/%(\w+)%|%%?([a-z])\b/gi, (written, name = '', letter = '') =>
    /^te?mp$/i.test(name) ? TEMP : (variables.get((name || letter).toLowerCase()) ?? written),
  )

function withoutLead(command: string, scope: Scope): string {
  let rest = command
  for (let lead = LEAD.exec(rest); lead; lead = LEAD.exec(rest)) {
    const loopVariable = /%([a-z])\s/i.exec(lead[0])?.[1]
    if (loopVariable && lead[1]) scope.variables.set(loopVariable.toLowerCase(), expanded(lead[1], scope))
    rest = rest.slice(lead[0].length)
  }
  return rest
}

function wordsOf(command: string): string[] {
  const bare = command
    .replace(REDIRECTION, ' ')
    .replace(/^(\w+)\//, '$1 /')
    .trimEnd()
  return (bare.replace(/\)$/, '').match(WORD) ?? []).map((word) => word.replace(/["^]/g, ''))
}

/** `cmd.exe` has no grammar to speak of: a line is commands between separators. */
export function readCmd({ text, scope }: Script, reading: Reading): void {
  if (text.length > MAX_LINE) reading.budget.skip()
  const line = text.slice(0, MAX_LINE).replace(/(?:^|&) {0,20}(?:@?rem\s|::).*/gim, '')
  if (!reading.budget.spendOnParsing(line)) return
  let echoed: string | undefined
  for (const [written] of line.matchAll(COMMAND)) {
    const source = withoutLead(written, scope)
    const call = callOf(wordsOf(expanded(source, scope).slice(0, MAX_LINE)), scope, echoed)
    const [name = '', value] = call.args.join(' ').split('=')
    if (call.name === 'set' && value) scope.variables.set(name.toLowerCase(), value)
    if (/^(?:cd|chdir|pushd)$/.test(call.name)) scope.cwd = resolvePath(call.args.at(-1) ?? '.', scope.cwd)
    echoed = call.name === 'echo' ? call.args.join(' ') : undefined
    reading.meet(call, source.trim())
  }
}
