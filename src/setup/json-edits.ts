// Edits of an agent's JSON settings that keep the user's comments and layout.
import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { appendMember, cutMember, endOf, replaceValue } from '../store/json-members.ts'
import { SettingsConflict } from './agent-setup.ts'

/** Comments pass, but not a trailing comma. */
function nodeAt(text: string, path: JSONPath): Node | undefined {
  const errors: ParseError[] = []
  const root = parseTree(text, errors)
  const [first] = errors
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length
    throw new SyntaxError(`line ${line}: ${printParseErrorCode(first.error)}`)
  }
  if (root?.type !== 'object') throw new SettingsConflict('unexpected', '{…}')
  const node = findNodeAtLocation(root, path)
  // Of two equal keys the first would be edited, and the last believed.
  const namesakes = node?.parent?.parent?.children?.filter(
    (member) => member.children?.[0]?.value === path.at(-1),
  )
  if (node?.parent?.type === 'property' && namesakes?.length !== 1) throw unexpected(path)
  return node
}

const unexpected = (path: JSONPath) => new SettingsConflict('unexpected', path.join('.'))

/** Throws for text that does not parse. */
export function valueAt(text: string, path: JSONPath): unknown {
  const node = nodeAt(text, path)
  // The library's objects have no prototype, and so equal no other.
  return node && structuredClone(getNodeValue(node))
}

/** Replaces or adds a value, with whatever must hold it. A new index goes at its list's end. */
export function setValue(text: string, path: JSONPath, value: unknown): string {
  const node = nodeAt(text, path)
  if (node) return replaceValue(text, node, value)
  const [above, key = ''] = [path.slice(0, -1), path.at(-1)]
  const isIndex = typeof key === 'number'
  const parent = nodeAt(text, above)
  if (!parent) return setValue(text, above, isIndex ? [value] : { [key]: value })
  if (parent.type !== (isIndex ? 'array' : 'object')) throw unexpected(above)
  return appendMember(text, parent, value, isIndex ? undefined : key)
}

/** Removes a value, and the objects and lists above it that hold nothing else, not even a comment. */
export function removeValue(text: string, path: JSONPath): string {
  const node = nodeAt(text, path)
  const member = node?.parent?.type === 'property' ? node.parent : node
  if (!member?.parent) return text
  const inside = text.slice(member.parent.offset + 1, endOf(member.parent) - 1)
  if (inside.trim().length === member.length) {
    return path.length > 1 ? removeValue(text, path.slice(0, -1)) : text.replace(inside, '')
  }
  return cutMember(text, member)
}
