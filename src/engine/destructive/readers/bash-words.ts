import type { ParameterExpansionPart, SyntaxNode, Word, WordPart } from 'unbash'
import type { Budget } from '../budget.ts'
import { GLOB, ITEM, type Scope, UNKNOWN } from '../call.ts'
import { TEMP } from '../paths.ts'

/** What expanding a word needs from the shell around it. */
export interface Expander {
  scope: Scope
  budget: Budget
  /** Goes through the commands in a node, in a subshell, and gives their output where it is known. */
  substitute(node: SyntaxNode): string | undefined
}

const TEMP_VARIABLES = /^(?:TMPDIR|TMP|TEMP)$/

function variable(name: string, { variables, cwd }: Scope): string | undefined {
  return variables.get(name) ?? (TEMP_VARIABLES.test(name) ? TEMP : name === 'PWD' ? cwd : undefined)
}

function parameter(part: ParameterExpansionPart, shell: Expander): string | undefined {
  const { operation, prefix } = part
  const value = prefix ? undefined : variable(part.parameter, shell.scope)
  if (operation?.type === 'Default' && /[-=]/.test(operation.operator))
    return value || expand(operation.operand, shell)
  shell.substitute(part)
  return operation?.type === 'Default' && operation.operator.endsWith('+') ? undefined : value
}

/** Undefined where the value cannot be known. */
function expansion(part: WordPart, shell: Expander): string | undefined {
  switch (part.type) {
    case 'SimpleExpansion':
      return variable(part.text.slice(1), shell.scope)
    case 'ParameterExpansion':
      return parameter(part, shell)
    case 'CommandExpansion':
      return shell.substitute(part)?.trimEnd() ?? UNKNOWN
    default:
      return shell.substitute(part)
  }
}

function expandPart(part: WordPart, shell: Expander, splits: boolean): string {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, shell)
    case 'Glob':
      // `[id]` is far more often a file's name than a set of letters.
      return part.kind === 'bracket' && !/^\[.-.\]$/.test(part.text) ? part.text : GLOB + part.text
    case 'ProcessSubstitution':
      // Taking `<(echo text)` for its text lets `source` and `bash` read it.
      return shell.substitute(part) ?? UNKNOWN
    case 'ExtendedGlob':
      return `${GLOB}*`
    default: {
      const value = shell.budget.descend(() => expansion(part, shell)) ?? part.text
      if (!shell.budget.spend(value.length)) return UNKNOWN
      return splits && value !== part.text ? value.replace(/\s+/g, ITEM).replaceAll('*', `${GLOB}*`) : value
    }
  }
}

export const expandParts = (parts: readonly WordPart[], shell: Expander, splits = false): string =>
  parts.map((part) => expandPart(part, shell, splits)).join('')

/** A word as one value, as in an assignment. */
export const expand = (word: Word, shell: Expander): string =>
  word.parts ? expandParts(word.parts, shell) : word.value

/** Expands the first `{a,b}` of a word, which is enough to tell where its paths lead. */
function withBraces(field: string): string[] {
  const [, before, choices, after] = /^([^{]{0,200})\{([^{}]{0,40000})\}(.{0,200})$/.exec(field) ?? []
  return (
    choices?.split(',').map((choice) => `${before}${choice.replaceAll('*', `${GLOB}*`)}${after}`) ?? [field]
  )
}

/** A word as the arguments that it becomes. */
export function fieldsOf(word: Word, shell: Expander): string[] {
  if (!shell.budget.spendOnWords([''])) return []
  if (!word.parts) return [word.value]
  const fields = expandParts(word.parts, shell, true).split(ITEM)
  const kept = word.text.includes('"') || word.text.includes("'") ? fields : fields.filter(Boolean)
  const hasBraces = kept.length === 1 && word.parts.some(({ type }) => type === 'BraceExpansion')
  const words = hasBraces ? kept.flatMap(withBraces) : kept
  return shell.budget.spendOnWords(words.slice(1)) ? words : []
}
