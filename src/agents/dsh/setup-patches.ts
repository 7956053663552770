// `cordis.patch.yml` is a YAML list of patches. The library would lay the whole file out afresh, so it is
// asked only where a patch lies and how to write one.
import { type Document, isNode, isSeq, type Node, parseDocument, Scalar, stringify, type YAMLSeq } from 'yaml'
import { SettingsConflict } from '../../setup/agent-setup.ts'
import { lineBreakOf } from '../../util/values.ts'
import type { Row } from '../agent.ts'
import { asRow } from '../shared/fields.ts'

const JS_TAG = 'tag:yaml.org,2002:js'
const OPTIONS = { lineWidth: 0, customTags: [{ tag: JS_TAG, resolve: (source: string) => source }] }

/** A value that DSH computes as it starts. */
export const expression = (source: string): Scalar => Object.assign(new Scalar(source), { tag: JS_TAG })

function parse(text: string): { document: Document; list?: YAMLSeq } {
  const document = parseDocument(text, OPTIONS)
  const [error] = document.errors
  if (error) throw new SyntaxError(error.message.replace(/:\n.*/s, ''))
  if (document.contents === null) return { document }
  if (!isSeq(document.contents)) throw new SettingsConflict('unexpected', '[…]')
  return { document, list: document.contents }
}

export const patchesIn = (text: string): Row[] => (parse(text).document.toJS() ?? []).map(asRow)

const lineStart = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf('\n') + 1

const rangeOf = (node: Node): readonly [start: number, end: number, ...number[]] => node.range ?? [0, 0]

/** A list in brackets with patches in it cannot be edited by whole lines. */
function asBlockList(text: string): string {
  const { document, list } = parse(text)
  if (!list?.flow || list.items.length === 0) return text
  list.flow = false
  return document.toString(OPTIONS).replaceAll('\n', lineBreakOf(text))
}

export function appendPatch(original: string, patch: Row): string {
  const text = asBlockList(original)
  const { list } = parse(text)
  const [start, end] = list ? rangeOf(list) : [text.length, text.length]
  const isEmpty = !list?.items.length
  const indent = isEmpty ? '' : text.slice(lineStart(text, start), start)
  const before = text.slice(0, isEmpty ? start : end)
  const lines = stringify([patch], OPTIONS).replace(/^(?=.)/gm, indent)
  const added = (/(?:^|\n)$/.test(before) ? lines : `\n${lines}`).replaceAll('\n', lineBreakOf(text))
  return before + added + (isEmpty ? text.slice(end).replace(/^[ \t]*(?:\r?\n)?/, '') : text.slice(end))
}

/** DSH does not start on a file that holds no list, so the last patch leaves an empty one. */
export function removePatch(original: string, index: number): string {
  const text = asBlockList(original)
  const patches = parse(text).list?.items ?? []
  const patch = patches[index]
  if (!isNode(patch)) return text
  const [start, end] = rangeOf(patch)
  const from = lineStart(text, text.lastIndexOf('-', start))
  // The library counts indented comments after a patch as part of it.
  const lines = text.slice(from, end).split(/(?<=\n)/)
  const comments = lines.filter((line) => /^\s*(?:#|$)/.test(line)).join('')
  return (
    text.slice(0, from) + (patches.length === 1 ? `[]${lineBreakOf(text)}` : '') + comments + text.slice(end)
  )
}
