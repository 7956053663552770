/*
 * The grammar knows PowerShell's statements and expressions, but fails on everyday arguments: `--`,
 * `--name=value`, `$env:TEMP\x`, `a, b`, `stash@{0}`. So it is given a copy in which arguments and the
 * insides of strings are filler, and their real text is read back by position.
 */

export const SUBEXPRESSION = String.raw`\$\((?:[^()]|\((?:[^()]|\([^()]{0,400}\)){0,400}\)){0,400}\)`
export const STRING = String.raw`@'\n[\s\S]*?(?:\n'@|$)|@"\n[\s\S]*?(?:\n"@|$)|'[^']*(?:''[^']*)*'?|"(?:[^"\x60$]+|\x60[\s\S]|""|${SUBEXPRESSION}|\$)*"?`

const COMMENT = /<#[\s\S]*?(?:#>|$)|#.*|`\n/y
const PUNCTUATION = /[^\S\n]+|[$@]?\(|@?\{|&&|\|\||[)};|&\n]/y
const ARGUMENT = new RegExp(
  String.raw`(?:${STRING}|[$@]\{[^{}\n]{0,200}\}|\x60.|[^\S\n]{0,8},\s*|>&|\(\)|\$(?!\()|@(?![({])|[^\s(){};|&$@\x60])+`,
  'y',
)
const OPERAND = new RegExp(String.raw`${STRING}|\$\{[^{}\n]{0,200}\}|[\w$:.-]+|[\s\S]`, 'y')
const COMMAND_NAME =
  /(?:[a-z_\\/~]|\.{1,2}[\\/]|\d+[a-z]|[%?](?=[\s{]))[^\s(){};|&'"=]*(?![^\s(){};|&'"]|\s*=)/iy
const MAX_NAME = 100
const MAX_OPEN_BRACKETS = 50
const KEYWORD =
  /^(?:if|elseif|else|for|while|do|until|switch|try|catch|finally|function|filter|param|begin|process|end|trap|class|enum|default|break|continue|exit)$/i

/** `start`: a command or an expression may begin. `callee`: after the call operator. */
type Mode = 'start' | 'callee' | 'arguments' | 'expression'

interface Token {
  text: string
  blanked: string
}

class Blanker {
  readonly #outer: Mode[] = []
  #mode: Mode = 'start'
  at = 0

  constructor(readonly source: string) {}

  get depth(): number {
    return this.#outer.length
  }

  get inArguments(): boolean {
    return this.#mode === 'arguments'
  }

  /** What the next token becomes. */
  next(): string {
    const token = this.#comment() ?? this.#punctuation() ?? this.#word() ?? this.#operand()
    this.at += token.text.length
    return token.blanked
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at
    return pattern.exec(this.source)?.[0]
  }

  #comment(): Token | undefined {
    const text = this.#match(COMMENT)
    return text ? { text, blanked: ' ' } : undefined
  }

  #punctuation(): Token | undefined {
    const text = this.#match(PUNCTUATION)
    if (!text) return undefined
    if (/[({]$/.test(text)) {
      this.#outer.push(this.#mode === 'arguments' || this.#mode === 'callee' ? 'arguments' : 'expression')
      this.#mode = 'start'
    } else if (/[)}]/.test(text)) this.#mode = this.#outer.pop() ?? 'start'
    else if (text === '&' && this.#mode === 'start') this.#mode = 'callee'
    else if (/[;|&\n]/.test(text)) {
      this.#mode = 'start'
      // A lone `&` starts a job, or is a slip from cmd: either way a command ends there.
      if (text === '&') return { text, blanked: ';' }
    }
    return { text, blanked: /^[^\S\n]/.test(text) ? ' ' : text }
  }

  #word(): Token | undefined {
    if (this.#mode === 'expression') return undefined
    const text = this.#match(this.#mode === 'start' ? COMMAND_NAME : ARGUMENT)
    if (!text) return undefined
    if (this.#mode === 'start') {
      if (/^(?:return|throw)$/i.test(text)) return { text, blanked: ' ' }
      const isLoop = /^foreach$/i.test(text) && this.#match(/foreach\s*\(/iy)
      if (isLoop || KEYWORD.test(text)) return undefined
    }
    this.#mode = 'arguments'
    return { text, blanked: 'x' }
  }

  #operand(): Token {
    const text = this.#match(OPERAND) ?? ''
    if (text === '.' && this.#mode === 'start') this.#mode = 'callee'
    else if (this.#mode !== 'arguments') this.#mode = /^(?:=|in)$/i.test(text) ? 'start' : 'expression'
    return { text, blanked: /^@?['"]/.test(text) ? "'x'" : text.slice(0, MAX_NAME) }
  }
}

export interface Blanked {
  text: string
  /** A limit was reached before the end of the source. */
  isCut: boolean
  /** The real text that a range of the copy stands for. */
  original(start: number, end: number): string
  /** The real text of each outermost statement. */
  statements(): string[]
}

/** Stops after `maxTokens`, or at brackets that nest too deep, at the end of the last whole statement. */
export function blankedForGrammar(source: string, maxTokens: number): Blanked {
  const blanker = new Blanker(source)
  const positions: number[] = []
  const statementEnds = [0]
  let text = ''
  let previous = ''
  for (let count = 0; count < maxTokens && blanker.at < source.length; count++) {
    if (blanker.depth > MAX_OPEN_BRACKETS) break
    const { at, inArguments } = blanker
    const blanked = blanker.next()
    // The grammar wants a space between the pieces of an argument such as `a$(b)c`.
    const gap = inArguments && blanked !== ' ' && previous !== ' ' ? ' ' : ''
    positions.push(...Array.from(gap, () => at), ...blanked.split('').map((_, index) => at + index))
    text += gap + blanked
    previous = blanked
    if (blanker.at === source.length || (blanker.depth === 0 && /^[;\n]$/.test(blanked)))
      statementEnds.push(text.length)
  }
  const original = (start = 0, end = 0): string =>
    source.slice(positions[start] ?? blanker.at, positions[end] ?? blanker.at)
  return {
    text: text.slice(0, statementEnds.at(-1)),
    isCut: blanker.at < source.length,
    original,
    statements: () => statementEnds.slice(1).map((end, index) => original(statementEnds[index], end)),
  }
}
