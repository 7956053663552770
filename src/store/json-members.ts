import { applyEdits, createScanner, type Node } from 'jsonc-parser'

export const endOf = (node: Node): number => node.offset + node.length

export const indentUnit = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined
  const scanner = createScanner(text, true)
  scanner.setPosition(endOf(node))
  scanner.scan()
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined
}

/** Cuts one member of an object or list, and one comma. The library's own removal takes the neighbours' comments along. */
export function cutMember(text: string, member: Node): string {
  const siblings = member.parent?.children ?? []
  const comma = commaAfter(text, member) ?? commaAfter(text, siblings[siblings.indexOf(member) - 1])
  // A line comment before it must keep the line break that ends it.
  const endsLine = /^,?[ \t]*\r?\n/.test(text.slice(endOf(member)))
  const offset = endsLine ? text.slice(0, member.offset).trimEnd().length : member.offset
  const cuts = [{ offset, length: endOf(member) - offset, content: '' }]
  return applyEdits(text, comma === undefined ? cuts : [...cuts, { offset: comma, length: 1, content: '' }])
}
