/*
 * The grammar knows PowerShell's statements and expressions, but fails on everyday arguments: `--`,
 * `--name=value`, `$env:TEMP\x`, `a, b`, `stash@{0}`. So it is given a copy in which arguments and the
 * insides of strings are filler of the same length, and their real text is read back by position.
 */

export const SUBEXPRESSION = String.raw`\$\((?:[^()]|\((?:[^()]|\([^()]{0,400}\)){0,400}\)){0,400}\)`
export const STRING = String.raw`@'\n[\s\S]*?(?:\n'@|$)|@"\n[\s\S]*?(?:\n"@|$)|'[^']*(?:''[^']*)*'?|"(?:[^"\x60$]+|\x60[\s\S]|""|${SUBEXPRESSION}|\$)*"?`

const COMMENT = /<#[\s\S]*?(?:#>|$)|#.*|`\n/y
const PUNCTUATION = /[^\S\n]+|[$@]?\(|@?\{|&&|\|\||[)};|&\n]/y
const ARGUMENT = new RegExp(
  String.raw`(?:${STRING}|[$@]\{[^{}\n]{0,200}\}|\x60.|[^\S\n]{0,8},\s*|>&|\$(?!\()|[^\s(){};|&$\x60])+`,
  'y',
)
const OPERAND = new RegExp(String.raw`${STRING}|\$\{[^{}\n]{0,200}\}|[\w$:.-]+|[\s\S]`, 'y')
const COMMAND_NAME =
  /(?:[a-z_\\/~]|\.{1,2}[\\/]|\d+[a-z]|[%?](?=[\s{]))[^\s(){};|&'"=]*(?![^\s(){};|&'"]|\s*=)/iy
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
  #at = 0

  constructor(readonly source: string) {}

  next(): string | undefined {
    const token = this.#comment() ?? this.#punctuation() ?? this.#word() ?? this.#operand()
    this.#at += token?.text.length ?? 0
    return token?.blanked
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at
    return pattern.exec(this.source)?.[0]
  }

  #comment(): Token | undefined {
    const text = this.#match(COMMENT)
    return text ? { text, blanked: ' '.repeat(text.length) } : undefined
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
    return { text, blanked: text }
  }

  #word(): Token | undefined {
    if (this.#mode === 'expression') return undefined
    const text = this.#match(this.#mode === 'start' ? COMMAND_NAME : ARGUMENT)
    if (!text) return undefined
    if (this.#mode === 'start') {
      if (/^(?:return|throw)$/i.test(text)) return { text, blanked: ' '.repeat(text.length) }
      const isLoop = /^foreach$/i.test(text) && this.#match(/foreach\s*\(/iy)
      if (isLoop || KEYWORD.test(text)) return undefined
    }
    this.#mode = 'arguments'
    return { text, blanked: 'x'.repeat(text.length) }
  }

  #operand(): Token | undefined {
    const text = this.#match(OPERAND)
    if (!text) return undefined
    if (text === '.' && this.#mode === 'start') this.#mode = 'callee'
    else if (this.#mode !== 'arguments') this.#mode = /^(?:=|in)$/i.test(text) ? 'start' : 'expression'
    return { text, blanked: /^@?['"]./s.test(text) ? `'${'x'.repeat(text.length - 2)}'` : text }
  }
}

/** Stops after `maxTokens`, at the end of the last whole statement. */
export function blankedForGrammar(source: string, maxTokens: number): string {
  const blanker = new Blanker(source)
  const tokens: string[] = []
  for (let token = blanker.next(); token !== undefined; token = blanker.next()) {
    if (tokens.push(token) > maxTokens)
      return tokens.slice(0, tokens.findLastIndex((kept) => kept === '\n' || kept === ';') + 1).join('')
  }
  return tokens.join('')
}
