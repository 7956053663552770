// jsonc-parser's own `modify` lays out the neighbouring lines afresh, and moves or drops their comments.
// These edits use its syntax tree to touch only the member concerned and one comma.
import { applyEdits, createScanner, type Edit, type Node } from 'jsonc-parser'
import { lineBreakOf } from '../util/values.ts'

export const endOf = (node: Node): number => node.offset + node.length

const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '

const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? ''

const layOut = (value: unknown, text: string, indent: string): string =>
  JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', lineBreakOf(text) + indent)

const cut = (from: number, to: number): Edit => ({ offset: from, length: to - from, content: '' })

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

export const replaceValue = (text: string, node: Node, value: unknown): string =>
  text.slice(0, node.offset) + layOut(value, text, indentAt(text, node.offset)) + text.slice(endOf(node))

/** Adds a last member to an object, under `key`, or to a list. */
export function appendMember(text: string, parent: Node, value: unknown, key?: string): string {
  const last = parent.children?.at(-1)
  const close = endOf(parent) - 1
  const offset = text.slice(0, close).trimEnd().length
  const outer = indentAt(text, parent.offset)
  const indent = outer + indentUnit(text)
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `
  const hasTrailingComma = commaAfter(text, last) !== undefined
  const member = label + layOut(value, text, indent) + (hasTrailingComma ? ',' : '')
  const fitsTheLine = last && !(text.slice(parent.offset, close) + member).includes('\n')
  const closing = text.slice(offset, close).includes('\n') ? '' : lineBreakOf(text) + outer
  const added = fitsTheLine ? ` ${member}` : lineBreakOf(text) + indent + member + closing
  const edited = text.slice(0, offset) + added + text.slice(offset)
  return last && !hasTrailingComma ? `${edited.slice(0, endOf(last))},${edited.slice(endOf(last))}` : edited
}

/** Cuts one member of an object or list, and one comma. */
export function cutMember(text: string, member: Node): string {
  const siblings = member.parent?.children ?? []
  const comma = commaAfter(text, member) ?? commaAfter(text, siblings[siblings.indexOf(member) - 1])
  const [before, after] = [text.slice(0, member.offset), text.slice(endOf(member))]
  // Where more follows on its line, the line break before the member stays: it may end a comment.
  const endsLine = /^,?[ \t]*\r?\n/.test(after)
  const followsComma = /^, +$/.test(before.slice(before.lastIndexOf(',')))
  const start = endsLine || followsComma ? before.trimEnd().length : member.offset
  const cuts = [cut(start, endOf(member))]
  if (comma === undefined) return applyEdits(text, cuts)
  const takesNextSpace = start === member.offset && after.startsWith(', ')
  return applyEdits(text, [...cuts, cut(comma, comma + (takesNextSpace ? 2 : 1))])
}
