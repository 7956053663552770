/**
 * Reads the command out of the permission dialog, as 2.1.328 and 2.1.358 draw it:
 *
 *     ──────────────────────────────
 *      Bash command
 *      Force-push main
 *     ╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌
 *      git push --force origin main
 *     ╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌
 *      Do you want to proceed?
 *
 * All text is indented, so nothing that a model writes can pass for one of the rules.
 */

const DIALOG =
  /^─+\n Bash command\b.*\n(?:(?: .*)?\n)*?(╌+)\n((?: .*\n)+)\1\n(?:(?: .*)?\n)*? Do you want to proceed\?\n/
/** A command of several rows has a bar before each, and one free column after. */
const GUTTER = /^ │(?: |$)/
const GUTTER_AND_MARGIN = 4
/** After these operators, or before one, the shell reads a line break and a space alike. */
const ENDS_IN_OPERATOR = / (?:&&|\|\|?)$|;$/
const STARTS_WITH_OPERATOR = /^ ?(?:&&|\|\|?) /

/** Never too small: any character outside ASCII is taken to be wide. */
const widthOf = (text: string): number => text.replace(/[^ -~]/g, '..').length

/** The dialog wraps a long line and does not mark where. Undefined if a row may continue the one before. */
function joinRows(rows: readonly string[], width: number): string | undefined {
  let command = ''
  for (const [index, row] of rows.entries()) {
    const before = rows[index - 1]
    const firstWord = /^ *\S*/.exec(row)?.[0] ?? ''
    if (before === undefined) command = row
    else if (widthOf(`${before} ${firstWord}`) <= width) command += `\n${row}`
    else if (ENDS_IN_OPERATOR.test(before) || STARTS_WITH_OPERATOR.test(row)) command += ` ${row.trimStart()}`
    else return undefined
  }
  return command
}

/** Undefined unless the screen ends in such a dialog, and shows its command whole and unmistakably. */
export function commandInDialog(screen: string): string | undefined {
  const lastPanel = screen.slice(screen.lastIndexOf('\n─') + 1)
  const [, rule, box] = DIALOG.exec(lastPanel) ?? []
  if (!rule || !box || /…$/m.test(box)) return undefined
  const rows = box.trimEnd().split('\n')
  if (!rows.every((row) => GUTTER.test(row))) return rows.length === 1 ? box.trim() : undefined
  return joinRows(
    rows.map((row) => row.replace(GUTTER, '')),
    rule.length - GUTTER_AND_MARGIN,
  )
}
