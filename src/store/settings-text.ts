import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { isRecord } from '../util/values.ts'
import { appendMember, cutMember, replaceValue } from './json-members.ts'
import { valueAt } from './settings-check.ts'

/** Throws for text that is not one JSON object, naming the line. */
export function parseObject(text: string): object {
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [first] = errors
  if (first) {
    const line = text.slice(0, first.offset).split(/\r\n?|\n/).length
    const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&')
    throw new Error(`line ${line}: ${fault.toLowerCase()}`)
  }
  if (value === undefined) return {}
  if (!isRecord(value)) throw new Error('line 1: expected an object, in { and }')
  return value
}

/** A change to some entries of a list. The others stay as they are written, mistyped ones too. */
export class ListEdit<Entry> {
  constructor(readonly change: { remove?(written: unknown): boolean; add?: Entry }) {}
}

function nodeAt(text: string, path: string[]): Node | undefined {
  const root = parseTree(text)
  return root && findNodeAtLocation(root, path)
}

/** Undefined removes the key. The object that holds the key must exist. */
function setValue(text: string, path: string[], value: unknown): string {
  const node = nodeAt(text, path)
  if (node?.parent && value === undefined) return cutMember(text, node.parent)
  if (node) return replaceValue(text, node, value)
  const parent = nodeAt(text, path.slice(0, -1))
  // Only a file that holds nothing but comments has no object at all.
  if (!parent) return setValue(`${text.trimEnd()}\n{}\n`.trimStart(), path, value)
  return appendMember(text, parent, value, path.at(-1))
}

function editList(text: string, path: string[], edit: ListEdit<unknown>): string {
  const { remove, add } = edit.change
  const list = nodeAt(text, path)
  // A single value that was written in place of a list becomes its first entry.
  if (list?.type !== 'array')
    return editList(setValue(text, path, list ? [getNodeValue(list)] : []), path, edit)
  const unwanted = list.children?.find((entry) => remove?.(getNodeValue(entry)))
  if (unwanted) return editList(cutMember(text, unwanted), path, edit)
  return add === undefined ? text : appendMember(text, list, add)
}

/** An edit would change the first of two equal keys, and the parser believes the last. */
function refuseDuplicate(text: string, path: string[]): void {
  const members = nodeAt(text, path.slice(0, -1))?.children ?? []
  if (members.filter((member) => member.children?.[0]?.value === path.at(-1)).length > 1)
    throw new Error(`${path.join('.')} is written twice`)
}

/** Merges `patch` into the value at `path`, and leaves the rest of the text as it is. */
export function applyPatch(text: string, path: string[], patch: unknown): string {
  const current = valueAt(parseObject(text), path)
  if (patch === undefined || (patch === null && current === undefined)) return text
  refuseDuplicate(text, path)
  if (patch instanceof ListEdit) return editList(text, path, patch)
  if (!isRecord(patch)) return setValue(text, path, patch ?? undefined)
  return Object.entries(patch).reduce(
    (edited, [key, value]) => applyPatch(edited, [...path, key], value),
    isRecord(current) ? text : setValue(text, path, {}),
  )
}
