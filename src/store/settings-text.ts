import { isDeepStrictEqual } from 'node:util'
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { valueAt } from './settings-check.ts'

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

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
  if (!isObject(value)) throw new Error('line 1: expected an object, in { and }')
  return value
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined
  const scanner = createScanner(text, true)
  scanner.setPosition(node.offset + node.length)
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

/** The library's own removal takes the neighbours' comments along. */
function removeKey(text: string, path: string[]): string {
  const root = parseTree(text)
  const member = root && findNodeAtLocation(root, path)?.parent
  if (!member) return text
  const siblings = member.parent?.children ?? []
  const comma = commaAfter(text, member) ?? commaAfter(text, siblings[siblings.indexOf(member) - 1])
  const start = text.slice(0, member.offset).replace(/\r?\n[ \t]*$/, '').length
  // A line comment before it must keep the line break that ends it.
  const offset = /^,?[ \t]*\r?\n/.test(text.slice(member.offset + member.length)) ? start : member.offset
  const cuts = [{ offset, length: member.offset + member.length - offset, content: '' }]
  return applyEdits(text, comma === undefined ? cuts : [...cuts, { offset: comma, length: 1, content: '' }])
}

function setValue(text: string, path: string[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length }
  const edited =
    value === undefined
      ? removeKey(text, path)
      : applyEdits(text, modify(text, path, value, { formattingOptions }))
  // The editor changes the first of two equal keys, and the parser believes the last.
  if (!isDeepStrictEqual(valueAt(parseObject(edited), path), value)) {
    throw new Error(`${path.join('.')} is written twice`)
  }
  return edited
}

/** Merges `patch` into the value at `path`, and leaves the rest of the text as it is. */
export function applyPatch(text: string, path: string[], patch: unknown): string {
  const current = valueAt(parseObject(text), path)
  if (patch === undefined || (patch === null && current === undefined)) return text
  if (!isObject(patch)) return setValue(text, path, patch ?? undefined)
  return Object.entries(patch).reduce(
    (edited, [key, value]) => applyPatch(edited, [...path, key], value),
    isObject(current) ? text : setValue(text, path, {}),
  )
}
