import type { Function as FunctionNode, Pattern } from 'acorn'

/** What the syntax alone says of an expression. Undefined where only running it would tell. */
export type Value = string | number | boolean | undefined | Value[] | Fields | Closure

export type Fields = Map<string, Value>

const MAX_MEMBERS = 16

export class Scope {
  private readonly names: Fields = new Map()

  constructor(private readonly outer?: Scope) {}

  get(name: string): Value {
    return this.names.has(name) ? this.names.get(name) : this.outer?.get(name)
  }

  assign(name: string, value: Value): void {
    if (this.names.has(name) || !this.outer) this.names.set(name, value)
    else this.outer.assign(name, value)
  }

  declare(pattern: Pattern, value: Value): void {
    switch (pattern.type) {
      case 'Identifier':
        this.names.set(pattern.name, value)
        break
      case 'AssignmentPattern':
        this.declare(pattern.left, value)
        break
      case 'RestElement':
        this.declare(pattern.argument, undefined)
        break
      case 'ArrayPattern':
        for (const [index, part] of pattern.elements.entries()) {
          if (part) this.declare(part, member(value, index))
        }
        break
      case 'ObjectPattern':
        for (const part of pattern.properties) {
          if (part.type === 'RestElement') this.declare(part, undefined)
          else
            this.declare(
              part.value,
              part.key.type === 'Identifier' ? member(value, part.key.name) : undefined,
            )
        }
    }
  }
}

export class Closure {
  constructor(
    readonly node: FunctionNode,
    readonly scope: Scope,
  ) {}
}

export const isPrimitive = (value: unknown): value is string | number | boolean =>
  typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean'

export function member(owner: Value, key: Value): Value {
  if (owner instanceof Map) return isPrimitive(key) ? owner.get(String(key)) : undefined
  return Array.isArray(owner) && typeof key === 'number' ? owner[key] : undefined
}

/** A part that is not known reads as a shell variable, so the command around it still parses. */
export const asWords = (value: Value): string => (isPrimitive(value) ? String(value) : '$UNKNOWN')

/** As plain data. No tool's arguments nest deeper than this, while a script's values may be circular. */
export function toPlain(value: Value, depth = 3): unknown {
  if (isPrimitive(value)) return value
  if (depth === 0) return undefined
  if (Array.isArray(value)) return value.slice(0, MAX_MEMBERS).map((part) => toPlain(part, depth - 1))
  if (!(value instanceof Map)) return undefined
  const fields: Record<string, unknown> = {}
  let room = MAX_MEMBERS
  for (const [key, part] of value) {
    if (room-- === 0) break
    if (key !== '__proto__') fields[key] = toPlain(part, depth - 1)
  }
  return fields
}
