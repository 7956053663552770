import type { Budget } from './budget.ts'
import type { PowerShellParser } from './powershell-parser.ts'

/*
 * Words are plain strings. An expansion whose value is unknown stays as it was written (`$HOME/x`),
 * and these marks, which no command can hold, carry the rest.
 */

/** Goes before a wildcard that the shell will expand. */
export const GLOB = '\u{FDD0}'
/** Separates the items of a list that one word or variable holds. */
export const ITEM = '\u{FDD1}'
/** Stands where a huge string or here-document was left out. */
export const LEFT_OUT = '\u{FDD2}'
/** A value that cannot be known without running something. */
export const UNKNOWN = '$unknown'
/** Goes before a name that stands for whatever a recursive search finds. It counts as a wildcard too. */
export const FOUND = GLOB + GLOB

export const withoutMarks = (text: string): string => text.replaceAll(GLOB, '').replaceAll(ITEM, ' ')

/** Where a command runs. */
export interface Scope {
  cwd?: string
  /** Unset on another machine or in a container, whose paths are not the session's. */
  workspace?: string
  variables: Map<string, string>
}

/** One simple command, with its words expanded as far as they can be. */
export interface Call {
  /** In lower case, without its folder or `.exe`. */
  name: string
  args: string[]
  /** Its standard input, where that is known. */
  input?: string
  scope: Scope
}

export type Interpreter = 'python' | 'javascript' | 'ruby' | 'perl' | 'php' | 'awk'
export type Language = 'bash' | 'powershell' | 'cmd' | Interpreter

/** Source code that a command runs. */
export interface Script {
  language: Language
  text: string
  input?: string
  scope: Scope
}

/** Whether a call is destructive. It may answer with the statement that makes it so. */
export type Rule = (call: Call) => boolean | string

/** What a call runs in its turn. */
export type Wrapper = (call: Call) => Iterable<Call | Script>

/** What a reader is given to go through a script. */
export interface Reading {
  budget: Budget
  powershell?: PowerShellParser
  /** Reports something that the script runs, and how it was written. */
  meet(run: Call | Script, source: string): void
}

const programName = (word: string): string =>
  word
    .slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(?:exe|com|cmd|bat)$/, '')

export const callOf = ([program = '', ...args]: readonly string[], scope: Scope, input?: string): Call => ({
  name: programName(program),
  args,
  input,
  scope,
})

/** A table from rows whose keys each list several names, separated by spaces. */
export const byName = <Value>(rows: Record<string, Value>): Map<string, Value> =>
  new Map(Object.entries(rows).flatMap(([names, value]) => names.split(' ').map((name) => [name, value])))

/** SQL that some other program sends to a database. */
export const sqlCall = (text: string, scope: Scope): Call => callOf(['psql'], scope, text)

export const linesOf = (text: string): string[] => text.split(/\r?\n/).filter(Boolean)
