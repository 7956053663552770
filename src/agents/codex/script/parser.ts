import { Parser, type Program } from 'acorn'

const MAX_SOURCE_LENGTH = 1_000_000
/** The parser compares each declared name with all before it, so its time grows faster than the script. */
const MAX_TOKENS = 30_000
/** In calls of the methods below. A level of brackets takes up to four. */
const MAX_DEPTH = 400

/** Every way in which the parser can call itself passes through one of these. */
const RECURSIVE_METHODS = [
  'parseStatement',
  'parseMaybeAssign',
  'parseMaybeUnary',
  'parseExprOp',
  'parseExprAtom',
  'parseBindingAtom',
  'nextToken',
  'regexp_disjunction',
  'regexp_classContents',
]

/** Catching a stack overflow is not enough: V8 aborts the process if it must compile a regular expression just then. */
function withBoundedDepth(Base: typeof Parser): typeof Parser {
  class Bounded extends Base {
    depth = 0
  }
  for (const name of RECURSIVE_METHODS) {
    const method = Reflect.get(Base.prototype, name)
    Reflect.set(Bounded.prototype, name, function (this: Bounded, ...args: unknown[]) {
      if (++this.depth > MAX_DEPTH) throw new RangeError('The script nests too deep')
      const result = method.apply(this, args)
      this.depth--
      return result
    })
  }
  return Bounded
}

const BoundedParser = Parser.extend(withBoundedDepth)

/** Throws a SyntaxError for a broken script, and a RangeError for one that is over a limit. */
export function parseScript(source: string): Program {
  if (source.length > MAX_SOURCE_LENGTH) throw new RangeError('The script is too long')
  let tokens = 0
  return BoundedParser.parse(source, {
    ecmaVersion: 'latest',
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    onToken() {
      if (++tokens > MAX_TOKENS) throw new RangeError('The script has too many tokens')
    },
  })
}
