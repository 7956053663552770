import { structuredPatch } from 'diff'
import { maskSecrets } from '../engine/view/secrets.ts'
import type { Change } from '../setup/plan.ts'
import { visible } from '../text/visible.ts'
import { paint } from './terminal.ts'

const NO_FILE = '/dev/null'
const CONTEXT_LINES = 2

function showLine(line: string): string {
  const [, lead = '', rest = ''] = /^(.[ \t]*)\uFEFF?(.*)$/s.exec(line) ?? []
  // The lines around a change often hold another server's key.
  const shown = lead + visible(maskSecrets(rest))
  return line.startsWith('+') ? paint('green', shown) : line.startsWith('-') ? paint('red', shown) : shown
}

/** An empty range is named by the line before it. */
const range = (start: number, lines: number): string => `${lines > 0 ? start : start - 1},${lines}`

/** A unified diff, safe for a terminal. */
export function diffLines(path: string, { before, after }: Change): string[] {
  const { hunks } = structuredPatch(path, path, before ?? '', after ?? '', '', '', { context: CONTEXT_LINES })
  return [
    paint('bold', `--- ${before === undefined ? NO_FILE : visible(path)}`),
    paint('bold', `+++ ${after === undefined ? NO_FILE : visible(path)}`),
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      paint('dim', `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`),
      ...lines.map(showLine),
    ]),
  ]
}
