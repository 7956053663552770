import type { Node } from 'web-tree-sitter'
import type { Budget } from '../budget.ts'
import { type Call, callOf, ITEM, type Reading, type Scope, type Script, UNKNOWN } from '../call.ts'
import { type Blanked, blankedForGrammar } from './powershell-blanking.ts'
import { CMDLETS, METHODS, withoutAlias } from './powershell-cmdlets.ts'
import { type Expander, expandWord, variableName } from './powershell-words.ts'

const MAX_TOKENS = 20_000
/** Reading a node out of WebAssembly costs about this many characters of work. */
const NODE_COST = 300
const REDIRECTION = /^[\d*]?>>?(&\d|.+)?$/s
const PRINTS = /^(?:write|echo|out-|set-content|add-content)/

const child = (node: Node, type: string): Node | undefined =>
  node.namedChildren.find((each) => each.type === type)

/** Goes through a script in the order that PowerShell would, taking every branch. Each step gives its value, if known. */
class Session implements Expander {
  readonly budget: Budget
  readonly #functions = new Map<string, Node>()

  constructor(
    readonly source: Blanked,
    readonly scope: Scope,
    readonly reading: Reading,
  ) {
    this.budget = reading.budget
  }

  substitute(text: string): string | undefined {
    return this.budget.descend(() => evaluate(text, this.scope, this.reading))
  }

  run(outermost: Node | null | undefined, input?: string): string | undefined {
    let node = outermost
    // Every operand is wrapped in a dozen levels of precedence, which should not count as nesting.
    while (
      node?.childCount === 1 &&
      !/^(?:command|variable)$/.test(node.type) &&
      this.budget.spend(NODE_COST)
    )
      node = node.firstChild
    return node && this.budget.spend(NODE_COST)
      ? this.budget.descend(() => this.#value(node, input))
      : undefined
  }

  #textOf(node: Node | null | undefined): string {
    return node ? this.source.original(node.startIndex, node.endIndex) : ''
  }

  #values(node: Node | undefined): string[] {
    return node?.namedChildren.map((each) => this.run(each) ?? UNKNOWN) ?? []
  }

  #value(node: Node, input?: string): string | undefined {
    switch (node.type) {
      case 'command':
        return this.#command(node, input)
      case 'pipeline_chain':
        return node.namedChildren.reduce((piped, stage) => this.run(stage, piped), input)
      case 'variable':
      case 'braced_variable':
      case 'generic_token':
      case 'command_name':
      case 'verbatim_string_characters':
        return expandWord(this.#textOf(node), this)
      case 'assignment_expression':
        return this.#assign(node.firstChild, this.run(node.lastChild) ?? UNKNOWN)
      case 'foreach_statement':
        return this.#loop(child(node, 'variable'), this.run(child(node, 'pipeline')), node.lastChild)
      case 'function_statement':
        return void this.#functions.set(this.#textOf(child(node, 'function_name')).toLowerCase(), node)
      case 'script_block_expression':
        return this.#textOf(node)
      case 'invokation_expression':
        return this.#invoke(node)
      case 'member_access':
        return this.run(node.firstChild)
      case 'hash_entry':
        return `-${this.#textOf(node.firstChild)}:${this.run(child(node, 'pipeline')) ?? UNKNOWN}`
      case 'hash_literal_body':
        return this.#values(node).join('\n')
      case 'array_literal_expression':
        return this.#values(node).join(ITEM)
      case 'additive_expression':
      case 'additive_argument_expression':
        return this.#values(node).join('')
      default:
        return this.#values(node).at(-1)
    }
  }

  #assign(target: Node | null | undefined, value: string): undefined {
    this.scope.variables.set(
      variableName(
        this.#textOf(target)
          .trim()
          .replace(/^\[[\w.[\]]{1,40}\]\s*/, ''),
      ),
      value,
    )
  }

  #loop(variable: Node | undefined, items: string | undefined, body: Node | null | undefined): undefined {
    this.budget.repeat(new Set((items ?? UNKNOWN).split(ITEM)), (item) => {
      if (variable) this.#assign(variable, item)
      else this.scope.variables.set('_', item)
      this.run(body)
    })
  }

  #invoke(node: Node): string | undefined {
    const method = this.#textOf(child(node, 'member_name')).toLowerCase()
    const args = this.#values(child(node, 'argument_list')?.namedChildren[0])
    const target = this.run(node.firstChild) ?? UNKNOWN
    // Directory.Delete(path, recursive) and DirectoryInfo.Delete(recursive).
    const isStatic = /^\[(?:system\.)?io\.directory\]$/i.test(this.#textOf(node.firstChild))
    if (method === 'delete' && args[isStatic ? 1 : 0]?.toLowerCase() === '$true') {
      const path = isStatic ? (args[0] ?? UNKNOWN) : target
      this.reading.meet(callOf(['remove-item', '-Recurse', path], this.scope), this.#textOf(node))
    }
    if (method === 'delete')
      this.reading.meet(callOf(['remove-wmiobject', target], this.scope), this.#textOf(node))
    return METHODS.get(method)?.(args, target)
  }

  /** Elements that touch are one word, and a hash table is splatted into several. */
  #words(elements: readonly Node[]): string[] {
    const words: string[] = []
    for (const [index, element] of elements.entries()) {
      const written = this.#textOf(element)
      const splatted = /^@\w+$/.test(written) ? this.scope.variables.get(variableName(written)) : undefined
      const touches =
        index > 1 && !this.source.original(elements[index - 1]?.endIndex ?? 0, element.startIndex)
      if (splatted) words.push(...splatted.split('\n', 100))
      else words.push((touches ? words.pop() : '') + (this.run(element) ?? UNKNOWN))
    }
    const isRedirection = (word = ''): boolean => REDIRECTION.test(word)
    const isTarget = (index: number): boolean => /^[\d*]?>>?$/.test(words[index - 1] ?? '')
    return words.filter((word, index) => word !== '--%' && !isRedirection(word) && !isTarget(index))
  }

  #command(node: Node, input?: string): string | undefined {
    const elements = node.namedChildren
      .flatMap((each) => (/^command_(?:elements|name_expr)$/.test(each.type) ? each.namedChildren : each))
      .filter(({ type }) => type !== 'command_argument_sep' && type !== 'command_invokation_operator')
    const words = this.#words(elements)
    const call = withoutAlias(callOf(words, this.scope, input))
    // A script block, written in place or held by a variable, is called.
    if (words[0]?.startsWith('{')) return this.substitute(words[0].slice(1, -1))
    const definition = this.#functions.get(call.name)
    if (definition) return this.#callFunction(call, definition)
    for (const block of PRINTS.test(call.name)
      ? []
      : elements.filter((each) => this.source.text[each.startIndex] === '{'))
      this.#loop(undefined, input, block.descendantsOfType('script_block')[0])
    const pretends =
      /^[a-z]+-[a-z]+$/.test(call.name) &&
      /^\$true$/i.test(this.scope.variables.get('whatifpreference') ?? '')
    if (!pretends) this.reading.meet(call, this.#textOf(node).trim())
    const output = CMDLETS.get(call.name)?.(call)
    return this.budget.spend(output?.length ?? 0) ? output : undefined
  }

  #callFunction({ name, args }: Call, definition: Node): undefined {
    if (args.some((word) => /^-whatif$/i.test(word))) return
    const values = args.filter((word) => !word.startsWith('-'))
    for (const [index, parameter] of definition.descendantsOfType('script_parameter').entries())
      this.#assign(child(parameter, 'variable'), values[index] ?? UNKNOWN)
    // Once is enough to see what a recursive function does.
    this.#functions.delete(name)
    this.run(child(definition, 'script_block'))
    this.#functions.set(name, definition)
  }
}

function evaluate(text: string, scope: Scope, reading: Reading): string | undefined {
  const blanked = blankedForGrammar(text, MAX_TOKENS)
  const { budget, powershell } = reading
  if (blanked.isCut) budget.skip()
  if (!powershell || !budget.spend(text.length + (blanked.text.length * NODE_COST) / 2)) return undefined
  const statements = blanked.statements()
  let value: string | undefined
  let isRead = false
  powershell(`${blanked.text}\n`, (root) => {
    isRead = !root.hasError || statements.length <= 1
    if (isRead) value = new Session(blanked, scope, reading).run(root)
  })
  if (isRead) return value
  if (statements.length <= 1) return budget.skip()
  // An error can swallow the statements around it, so then each is read alone.
  for (const statement of statements) if (statement.trim()) evaluate(statement, scope, reading)
  return undefined
}

export function readPowerShell({ text, scope }: Script, reading: Reading): void {
  evaluate(text, scope, reading)
}
