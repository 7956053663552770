import type { AnyNode, CallExpression, ForStatement, ObjectExpression, TemplateLiteral } from 'acorn'
import { asWords, Closure, type Fields, isPrimitive, member, Scope, toPlain, type Value } from './values.ts'

export interface ScriptCall {
  tool: string
  args: unknown
}

/** One unit is a node visited, a member copied or 100 characters joined. */
const MAX_WORK = 50_000
const MAX_CALLS = 200
const MAX_DEPTH = 300
const ITERATORS: ReadonlySet<Value> = new Set(['map', 'flatMap', 'forEach'])

const isNode = (value: unknown): value is AnyNode =>
  typeof value === 'object' && value !== null && 'type' in value

const isNamed = (node: AnyNode, name: string): boolean => node.type === 'Identifier' && node.name === name

/**
 * Follows constants through a script's syntax tree to its `tools.*` calls. None of the script runs:
 * every branch is visited once, and a loop once for each member of a list that is spelled out.
 */
export class Tracer {
  readonly calls: ScriptCall[] = []
  /** It has a loop or a function, so it may take longer than its calls suggest. */
  mayLinger = false
  private work = 0
  private depth = 0
  private returned: Value

  /** Throws a RangeError when the script is too much work, with the calls found so far kept. */
  visit(node: AnyNode | null | undefined, scope: Scope): Value {
    if (!node) return undefined
    this.spend(++this.depth > MAX_DEPTH ? MAX_WORK : 1)
    const value = this.evaluate(node, scope)
    this.depth--
    return value
  }

  private evaluate(node: AnyNode, scope: Scope): Value {
    switch (node.type) {
      case 'Literal':
        return isPrimitive(node.value) ? node.value : undefined
      case 'Identifier':
        return scope.get(node.name)
      case 'ExpressionStatement':
      case 'ChainExpression':
        return this.visit(node.expression, scope)
      case 'AwaitExpression':
        return this.visit(node.argument, scope)
      case 'TemplateLiteral':
        return this.template(node, scope, 'cooked')
      case 'TaggedTemplateExpression':
        return this.template(node.quasi, scope, 'raw')
      case 'BinaryExpression':
        return this.combine(node.operator, this.visit(node.left, scope), this.visit(node.right, scope))
      case 'ArrayExpression':
        return this.list(node.elements, scope)
      case 'ObjectExpression':
        return this.fields(node, scope)
      case 'MemberExpression':
        return member(this.visit(node.object, scope), this.key(node.property, node.computed, scope))
      case 'CallExpression':
        return this.call(node, scope)
      case 'ArrowFunctionExpression':
      case 'FunctionExpression':
        return new Closure(node, scope)
      default:
        this.statement(node, scope)
        return undefined
    }
  }

  private statement(node: AnyNode, scope: Scope): void {
    switch (node.type) {
      case 'Program':
      case 'BlockStatement':
        this.block(node.body, new Scope(scope))
        break
      case 'VariableDeclaration':
        for (const { id, init } of node.declarations) scope.declare(id, this.visit(init, scope))
        break
      case 'AssignmentExpression': {
        const right = this.visit(node.right, scope)
        if (node.left.type !== 'Identifier') break
        const { name } = node.left
        scope.assign(
          name,
          node.operator === '=' ? right : this.combine(node.operator, scope.get(name), right),
        )
        break
      }
      case 'ReturnStatement':
        this.returned = this.visit(node.argument, scope)
        break
      case 'ForOfStatement':
        this.loop(node.left, this.membersOf(this.visit(node.right, scope)), node.body, scope)
        break
      case 'ForStatement':
        this.loop(node.init, this.indexesOf(node, scope), node.body, scope)
        break
      default:
        if (/^(For|While|DoWhile|New)/.test(node.type)) this.mayLinger = true
        for (const child of Object.values(node).flat()) if (isNode(child)) this.visit(child, scope)
    }
  }

  private loop(
    head: AnyNode | null | undefined,
    values: readonly Value[],
    body: AnyNode,
    scope: Scope,
  ): void {
    const name = head?.type === 'VariableDeclaration' ? head.declarations[0]?.id : undefined
    for (const value of values) {
      const inner = new Scope(scope)
      if (name) inner.declare(name, value)
      this.visit(body, inner)
    }
  }

  /** Of a loop that counts up to a list's length. */
  private indexesOf({ test }: ForStatement, scope: Scope): Value[] {
    const limit = test?.type === 'BinaryExpression' ? test.right : undefined
    const isLength = limit?.type === 'MemberExpression' && isNamed(limit.property, 'length')
    const list = isLength ? this.visit(limit.object, scope) : undefined
    return this.membersOf(Array.isArray(list) ? [...list.keys()] : undefined)
  }

  private block(body: readonly AnyNode[], scope: Scope): void {
    for (const node of body) {
      if (node.type === 'FunctionDeclaration' && node.id) scope.declare(node.id, new Closure(node, scope))
    }
    for (const node of body) if (node.type !== 'FunctionDeclaration') this.visit(node, scope)
  }

  private call({ callee, arguments: argumentNodes }: CallExpression, scope: Scope): Value {
    const isMethod = callee.type === 'MemberExpression'
    const target = this.visit(isMethod ? callee.object : callee, scope)
    const args = this.list(argumentNodes, scope)
    if (!isMethod) return target instanceof Closure ? this.enter(target, args) : this.enterCallbacks(args)
    const method = this.key(callee.property, callee.computed, scope)
    const [first] = args
    if (isNamed(callee.object, 'tools') && typeof method === 'string') {
      if (this.calls.push({ tool: method, args: toPlain(first) }) >= MAX_CALLS) this.spend(MAX_WORK)
      return undefined
    }
    if (isNamed(callee.object, 'JSON') && method === 'stringify' && isPrimitive(first)) {
      return this.join([JSON.stringify(first)])
    }
    if (isNamed(callee.object, 'Object') && first instanceof Map) {
      this.spend(first.size)
      if (method === 'entries') return [...first]
      if (method === 'values') return [...first.values()]
    }
    return this.method(target, method, args)
  }

  private method(target: Value, method: Value, args: Value[]): Value {
    const [first] = args
    if (ITERATORS.has(method) && first instanceof Closure) {
      const results = this.membersOf(target).map((value, index) => this.enter(first, [value, index]))
      return method === 'map' ? results : undefined
    }
    if (typeof target === 'string' && method === 'trim') return target.trim()
    if (Array.isArray(target) && method === 'join') return this.join(target, asWords(first ?? ','))
    if (Array.isArray(target) && method === 'push') return target.push(...args)
    return this.enterCallbacks(args)
  }

  private enter({ node, scope }: Closure, args: readonly Value[]): Value {
    this.mayLinger = true
    const inner = new Scope(scope)
    for (const [index, name] of node.params.entries()) inner.declare(name, args[index])
    if (node.expression) return this.visit(node.body, inner)
    const outerReturned = this.returned
    this.returned = undefined
    this.visit(node.body, inner)
    const { returned } = this
    this.returned = outerReturned
    return returned
  }

  /** A function that is handed to code outside the script may well be called. */
  private enterCallbacks(args: readonly Value[]): undefined {
    for (const value of args) if (value instanceof Closure) this.enter(value, [])
  }

  /** A list that is not known is taken to have one member. */
  private membersOf(list: Value): Value[] {
    this.mayLinger = true
    if (!Array.isArray(list)) return [undefined]
    this.spend(list.length)
    return [...list]
  }

  private list(nodes: readonly (AnyNode | null)[], scope: Scope): Value[] {
    const values: Value[] = []
    for (const node of nodes) {
      if (node?.type === 'SpreadElement') values.push(...this.membersOf(this.visit(node.argument, scope)))
      else values.push(this.visit(node, scope))
    }
    return values
  }

  private fields(node: ObjectExpression, scope: Scope): Fields {
    const fields: Fields = new Map()
    for (const part of node.properties) {
      if (part.type === 'Property') {
        fields.set(asWords(this.key(part.key, part.computed, scope)), this.visit(part.value, scope))
        continue
      }
      const spread = this.visit(part.argument, scope)
      if (spread instanceof Map) for (const [key, value] of spread) fields.set(key, value)
      this.spend(fields.size)
    }
    return fields
  }

  private key(node: AnyNode, computed: boolean, scope: Scope): Value {
    return node.type === 'Identifier' && !computed ? node.name : this.visit(node, scope)
  }

  private template(node: TemplateLiteral, scope: Scope, form: 'cooked' | 'raw'): string {
    return this.join(
      node.quasis.flatMap(({ value, tail }, index) => [
        value[form] ?? '',
        tail ? '' : this.visit(node.expressions[index], scope),
      ]),
    )
  }

  private combine(operator: string, left: Value, right: Value): Value {
    const joinsText = operator.startsWith('+') && (typeof left === 'string' || typeof right === 'string')
    return joinsText ? this.join([left, right]) : undefined
  }

  private join(parts: readonly Value[], separator = ''): string {
    const words = parts.map(asWords)
    this.spend(words.reduce((sum, word) => sum + 1 + (word.length + separator.length) / 100, 0))
    return words.join(separator)
  }

  private spend(work: number): void {
    this.work += work
    if (this.work > MAX_WORK) throw new RangeError('The script is too long to follow')
  }
}
