import {
  type Assignment,
  type Command,
  type For,
  forEachChild,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash'
import type { Budget } from '../budget.ts'
import { type Call, callOf, ITEM, linesOf, type Reading, type Scope, type Script, UNKNOWN } from '../call.ts'
import { BUILTINS, setParameters } from './bash-builtins.ts'
import { shortened } from './bash-shortening.ts'
import { type Expander, expand, expandParts, fieldsOf } from './bash-words.ts'

/** Redirecting one of these empties a file. */
const PRINTS_NOTHING = /^(?::|true|(?:echo|printf)(?: -n)?(?: (?:\{\})?)?|cat \/dev\/null)?$/

/** Functions are kept as text among the variables, so that a child shell inherits both. */
const functionKey = (name: string): string => `${name.toLowerCase()}()`

/** Goes through a script in the order that bash would, taking every branch. Each step gives its output, if known. */
class Shell implements Expander {
  readonly budget: Budget
  readonly #traps: string[] = []

  constructor(
    readonly source: string,
    readonly scope: Scope,
    readonly reading: Reading,
  ) {
    this.budget = reading.budget
  }

  /** Runs a node as all that this shell does. */
  finish(node: SyntaxNode, input?: string): string | undefined {
    const output = this.#run(node, input)
    for (const text of this.#traps) this.reading.meet({ language: 'bash', text, scope: this.scope }, text)
    return output
  }

  substitute(node: SyntaxNode): string | undefined {
    // The parser reads what is inside only now.
    if (!this.budget.spendOnParsing(this.#textOf(node))) return undefined
    // Escaped backticks are parsed from a text of their own.
    const source = node.type === 'CommandExpansion' ? node.script?.source : undefined
    return this.#subshell(source).finish(node)
  }

  #subshell(source = this.source): Shell {
    this.budget.spend(this.scope.variables.size * 10)
    return new Shell(source, { ...this.scope, variables: new Map(this.scope.variables) }, this.reading)
  }

  #textOf({ pos, end }: SyntaxNode): string {
    return this.source.slice(pos, end)
  }

  #run(node: SyntaxNode, input?: string): string | undefined {
    return this.budget.descend(() => {
      switch (node.type) {
        case 'Command':
          return this.#command(node, input)
        case 'Pipeline':
          if (node.commands.length === 1) return this.#children(node, input)
          return node.commands.reduce((piped, command) => this.#subshell().finish(command, piped), input)
        case 'Subshell':
          return this.#subshell().finish(node.body, input)
        case 'Redirected':
          return this.#run(node.command, this.#redirect(node.redirects, node) ?? input)
        case 'Function':
          return void this.scope.variables.set(functionKey(node.name.value), this.#textOf(node.body))
        case 'For':
          return this.#loop(node)
        case 'While':
          // `read` takes one line of the input in each round.
          if (!input?.trim().includes('\n')) return this.#children(node, input)
          return this.budget.repeat(new Set(linesOf(input)), (line) => this.#children(node, line))
        default:
          return this.#children(node, input)
      }
    })
  }

  #children(node: SyntaxNode, input?: string): string | undefined {
    const outputs: string[] = []
    forEachChild(node, (child) => outputs.push(this.#run(child, input) ?? ''))
    return outputs.join('') || undefined
  }

  #loop({ name, wordlist, body }: For): undefined {
    const values =
      wordlist?.flatMap((word) => fieldsOf(word, this)) ?? this.scope.variables.get('@')?.split(ITEM)
    this.budget.repeat(new Set(values ?? [UNKNOWN]), (value) => {
      this.scope.variables.set(name.value, value)
      this.#run(body)
    })
  }

  #assign({ name, value, append }: Assignment, { variables }: Scope): string {
    const isList = value.type === 'ArrayValue'
    const text = isList
      ? value.elements.flatMap((word) => fieldsOf(word, this)).join(ITEM)
      : expand(value, this)
    const before = append ? variables.get(name) : undefined
    variables.set(name, before ? before + (isList ? ITEM : '') + text : text)
    return `${name}=${text}`
  }

  /** Reports what the redirections overwrite, and gives the standard input that they provide. */
  #redirect(redirects: readonly Redirection[], owner: SyntaxNode, printsNothing = false): string | undefined {
    let input: string | undefined
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc') {
        input = redirect.body.parts ? expandParts(redirect.body.parts, this) : redirect.body.text
        continue
      }
      const target = redirect.target ? expand(redirect.target, this) : ''
      const writer = redirect.operator.includes('>>')
        ? ['tee', '-a']
        : printsNothing
          ? ['truncate', '-s0']
          : ['tee']
      if (redirect.operator.includes('>'))
        this.reading.meet(callOf([...writer, '--', target], this.scope), this.#textOf(owner))
      else if (redirect.type === 'HereString' || redirect.target?.text.startsWith('<(')) input = target
    }
    return input
  }

  #command(node: Command, piped?: string): string | undefined {
    const words = [node.name ?? [], node.args]
      .flat()
      .flatMap((word) => (word.type === 'Word' ? fieldsOf(word, this) : this.#assign(word, this.scope)))
    const assignments = node.prefix.filter((item) => item.type === 'Assignment')
    const scope = node.name && assignments.length > 0 ? this.#subshell().scope : this.scope
    for (const assignment of assignments) this.#assign(assignment, scope)
    const call = callOf(
      words,
      scope,
      this.#redirect(node.redirects, node, PRINTS_NOTHING.test(words.join(' '))) ?? piped,
    )

    const body = scope.variables.get(functionKey(call.name))
    if (body !== undefined) return this.#callFunction(call, body)
    if (call.name === 'trap') this.#traps.push(call.args.find((word) => word !== '--') ?? '')
    this.reading.meet(call, this.#textOf(node))
    this.scope.variables.set('_', words.at(-1) ?? '')
    // `IFS= read line` sets a variable of this shell, not of the command's own copy.
    const output = BUILTINS.get(call.name)?.({ ...call, scope: this.scope })
    return this.budget.spend(output?.length ?? 0) ? output : undefined
  }

  #callFunction({ name, args, input, scope }: Call, text: string): undefined {
    // Once is enough to see what a recursive function does.
    scope.variables.delete(functionKey(name))
    setParameters(scope.variables, args)
    this.reading.meet({ language: 'bash', text, input, scope }, '')
    scope.variables.set(functionKey(name), text)
  }
}

export function readBash({ text, input, scope }: Script, reading: Reading): void {
  const { source, cut } = shortened(text)
  if (!reading.budget.spendOnParsing(source)) return
  if (cut) reading.budget.skip()
  const script = parse(source)
  // The end of a statement may be what makes it harmless.
  const commands = cut ? script.commands.slice(0, -1) : script.commands
  new Shell(source, scope, reading).finish({ ...script, commands }, input)
}
