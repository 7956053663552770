import type { Rule } from '../call.ts'

/*
 * A phrase describes a command line, such as `db push --force-reset|--accept-data-loss !--check`:
 * - plain words are the first operands, in order. `*` stands for any text, `...` for any nouns, and `+` for any other tasks;
 * - a word with dashes is an option that must be present, or absent after `!`;
 * - `|` separates alternatives.
 */
interface Phrase {
  operands: RegExp
  needed: RegExp[]
  excluded: RegExp[]
}

/** Marks an operand that follows an option, and so may be that option's value. */
const MAYBE_VALUE = '\u{FDD3}'
/** After one of these, `delete` is only a name, as in `gcloud compute instances describe delete`. */
const OTHER_VERBS =
  'list|ls|show|get|describe|create|add|update|set|unset|read|view|search|find|ssh|logs?|cp|cat|(?<!^)deploy|execute|call|invoke|start|stop|restart|submit|publish|upload|download|config|configurations|alias|extension|components|plugins?|tags?|labels?|cache|cdn|afd|help'
const NOUNS = String.raw`(?:${MAYBE_VALUE}?(?!(?:${OTHER_VERBS}) )[\w-]+ ){1,5}`
const GAPS = new Map([
  ['...', NOUNS],
  ['+', String.raw`(?:(?!(?:g|generate|help) )\S* )*`],
])
const MAX_OPERANDS = 24
const MAX_OPERAND_LENGTH = 80

const alternatives = (word: string): string => `(?:${word.replaceAll('.', '\\.').replaceAll('*', '\\S*')})`

function compile(phrase: string): Phrase {
  const words = phrase.split(' ')
  const option = (word: string): RegExp => new RegExp(`^${alternatives(word)}(?:=(?!false$).*)?$`)
  const operands = words
    .filter((word) => !/^!?-/.test(word))
    .map((word) => GAPS.get(word) ?? `${MAYBE_VALUE}?${alternatives(word)} `)
    .map((pattern) => String.raw`(?:${MAYBE_VALUE}\S* )*${pattern}`)
  return {
    operands: new RegExp(`^${operands.join('')}`, 'i'),
    needed: words.filter((word) => word.startsWith('-')).map(option),
    excluded: words.filter((word) => word.startsWith('!')).map((word) => option(word.slice(1))),
  }
}

/** The operands, each followed by a space. */
function operandsOf(args: readonly string[], valued: readonly string[]): string {
  return args
    .flatMap((word, index) => {
      const [, option] = /^--?([^=]+)$/.exec(args[index - 1] ?? '') ?? []
      if (word.startsWith('-') || (option && valued.includes(option))) return []
      return `${option ? MAYBE_VALUE : ''}${word.slice(0, MAX_OPERAND_LENGTH).replace(/\s/g, '_')} `
    })
    .slice(0, MAX_OPERANDS)
    .join('')
}

const asksForHelp = (args: readonly string[]): boolean =>
  args.at(-1) === '-h' || args.at(-1) === 'help' || args[0] === 'help'

/** A tool that destroys when its command line matches one of the phrases. `valued` lists options known to take a value. */
export function subcommands(phrases: readonly string[], valued = ''): Rule {
  let compiled: Phrase[] | undefined
  return ({ args }) => {
    compiled ??= phrases.map(compile)
    const text = operandsOf(args, valued.split(' '))
    const isGiven = (option: RegExp): boolean => args.some((word) => option.test(word))
    return (
      !asksForHelp(args) &&
      compiled.some(
        ({ operands, needed, excluded }) =>
          operands.test(text) && needed.every(isGiven) && !excluded.some(isGiven),
      )
    )
  }
}

/** Rules from a table whose keys each list several programs, and whose values are their phrases. */
export const subcommandRules = (table: Record<string, readonly string[]>): Record<string, Rule> =>
  Object.fromEntries(Object.entries(table).map(([programs, phrases]) => [programs, subcommands(phrases)]))
