import { structuredPatch } from 'diff'
import { withoutBom } from '../store/user-file.ts'
import type { DiffLine } from '../text/diff-line.ts'
import { visible } from '../text/visible.ts'
import type { Change } from './plan.ts'

const NO_FILE = '/dev/null'
const HIDDEN = '…'
/** What lies between the punctuation of JSON, TOML and YAML. */
const WORD = /[^\s"',:=[\]{}]+/g
const HIDDEN_RUN = /…(?:[\s"',:=[\]{}]*…)+/g

const wordsOf = (text = ''): Set<string> => new Set(withoutBom(text).match(WORD))

/** An empty range is named by the line before it. */
const range = (start: number, lines: number): string => `${lines > 0 ? start : start - 1},${lines}`

/** The user's line before an entry gains or loses a comma. With its words hidden, that would look like a loss. */
function withoutCommaChange(lines: DiffLine[]): DiffLine[] {
  const [removed, added] = ['removed', 'added'].map((kind) => lines.find((line) => line.kind === kind))
  const bare = (line?: DiffLine) => line?.text.slice(1).replace(/,$/, '')
  if (!bare(removed)?.includes(HIDDEN) || bare(removed) !== bare(added)) return lines
  return [{ kind: 'kept', text: ` ${HIDDEN}` }, ...lines.filter((line) => line !== removed && line !== added)]
}

/**
 * A unified diff, safe to show. An agent's settings hold keys under any name, so there are no lines of context,
 * and a changed line shows only the words that Beckon writes.
 */
export function diffOf(path: string, { before, after, ownText }: Change): DiffLine[] {
  const [old, own] = [wordsOf(before), wordsOf(ownText)]
  const shown = (word: string) => (old.has(word) && !own.has(word) ? HIDDEN : word)
  const hideUsersText = (text: string) => text.replace(WORD, shown).replace(HIDDEN_RUN, HIDDEN)
  function toLine(line: string): DiffLine | [] {
    const [, sign, indent = '', rest = ''] = /^([+-])\uFEFF?([ \t]*)(.*)$/s.exec(line) ?? []
    if (!sign) return []
    const text = sign + indent + visible(hideUsersText(rest))
    return { kind: sign === '+' ? 'added' : 'removed', text }
  }
  const { hunks } = structuredPatch(path, path, before ?? '', after ?? '', '', '', { context: 0 })
  return [
    { kind: 'file', text: `--- ${before === undefined ? NO_FILE : visible(path)}` },
    { kind: 'file', text: `+++ ${after === undefined ? NO_FILE : visible(path)}` },
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }): DiffLine[] => [
      { kind: 'range', text: `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@` },
      ...withoutCommaChange(lines.flatMap(toLine)),
    ]),
  ]
}
