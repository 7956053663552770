import { isDeepStrictEqual } from 'node:util'
import {
  applyEdits,
  findNodeAtLocation,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { isRecord } from '../util/values.ts'
import { cutMember, indentUnit } from './json-members.ts'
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

function removeKey(text: string, path: string[]): string {
  const root = parseTree(text)
  const member = root && findNodeAtLocation(root, path)?.parent
  return member ? cutMember(text, member) : text
}

function setValue(text: string, path: string[], value: unknown): string {
  const indent = indentUnit(text)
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
  if (!isRecord(patch)) return setValue(text, path, patch ?? undefined)
  return Object.entries(patch).reduce(
    (edited, [key, value]) => applyPatch(edited, [...path, key], value),
    isRecord(current) ? text : setValue(text, path, {}),
  )
}
