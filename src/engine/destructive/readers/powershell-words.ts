import type { Budget } from '../budget.ts'
import { ITEM, LEFT_OUT, type Scope, UNKNOWN } from '../call.ts'
import { TEMP } from '../paths.ts'
import { STRING, SUBEXPRESSION } from './powershell-blanking.ts'

/** What expanding a word needs from the session around it. */
export interface Expander {
  scope: Scope
  budget: Budget
  /** Goes through the commands in a `$(…)`, and gives their output where it is known. */
  substitute(text: string): string | undefined
}

/** A longer word is a file's contents, and not worth the work. */
const MAX_WORD = 64_000
const VARIABLE = String.raw`\$\{[^{}]{1,200}\}|\$(?:\w+:)?\w+`
const IN_STRING = new RegExp(String.raw`\x60[\s\S]|""|${SUBEXPRESSION}|${VARIABLE}`, 'g')
const IN_WORD = new RegExp(
  String.raw`${STRING}|\x60[\s\S]|\s{0,8},\s*|(?:${VARIABLE})(?:\.(?:FullName|PSPath|Path)\b)?`,
  'gi',
)

export const variableName = (written: string): string =>
  written.replace(/^[$@]\{?(?:(?:script|global|local|using):)?|\}?(?:\.\w+)?$/gi, '').toLowerCase()

function variable(written: string, { variables, cwd }: Scope): string {
  const name = variableName(written)
  const given = /^env:(?:te?mp|tmpdir)$/.test(name) ? TEMP : name === 'pwd' ? cwd : undefined
  return variables.get(name === 'psitem' ? '_' : name) ?? given ?? written
}

function expandPiece(piece: string, session: Expander): string {
  if (piece.startsWith('`')) return piece === '`n' ? '\n' : piece.slice(1)
  if (!session.budget.spendOnWords([''])) return UNKNOWN
  const value = piece.startsWith('$(')
    ? (session.substitute(piece.slice(2, -1)) ?? UNKNOWN)
    : variable(piece, session.scope)
  return session.budget.spend(value.length) ? value : UNKNOWN
}

function expandString(string: string, session: Expander): string {
  const body = string.startsWith('@') ? string.slice(3, -3) : string.slice(1, -1)
  if (/^@?'/.test(string)) return body.replaceAll("''", "'")
  return body.replace(IN_STRING, (piece) => (piece === '""' ? '"' : expandPiece(piece, session)))
}

/** The value of an argument, a string or a variable. */
export function expandWord(written: string, session: Expander): string {
  if (written.length > MAX_WORD) return LEFT_OUT
  return written.replace(IN_WORD, (piece) => {
    if (/^@?['"]/.test(piece)) return expandString(piece, session)
    return piece.trim() === ',' ? ITEM : expandPiece(piece, session)
  })
}
