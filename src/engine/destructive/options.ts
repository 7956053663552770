/** A command line, read as `getopt_long` would. Names are given without dashes, separated by spaces. */
export interface Options {
  operands: string[]
  /** The operands that follow `--`. */
  afterDashes: string[]
  has(names: string): boolean
  values(names: string): string[]
}

interface Grammar {
  /** The options that take a value. */
  valued?: string
  /** The first operand ends the options, as it does for a program that runs another. */
  leading?: boolean
}

type Option = [name: string, value?: string]

function longOption(word: string): Option {
  const equals = word.indexOf('=')
  return equals < 0 ? [word.slice(2)] : [word.slice(2, equals), word.slice(equals + 1)]
}

/** `-rf` is two options, but in `-bfix` the rest is the value of `-b`. */
function shortOptions(word: string, valued: readonly string[]): Option[] {
  if (valued.includes(word.slice(1))) return [[word.slice(1)]]
  const options: Option[] = []
  for (const [index, letter] of [...word.slice(1, 20)].entries()) {
    if (valued.includes(letter)) return [...options, [letter, word.slice(index + 2) || undefined]]
    options.push([letter])
  }
  return options
}

export function readOptions(args: readonly string[], { valued = '', leading }: Grammar = {}): Options {
  const takesValue = valued.split(' ')
  const options: Option[] = []
  const operands: string[] = []
  let index = 0
  for (; index < args.length && args[index] !== '--'; index++) {
    const word = args[index] ?? ''
    if (word.length > 1 && word.startsWith('-')) {
      const read = word.startsWith('--') ? [longOption(word)] : shortOptions(word, takesValue)
      for (const [name, value] of read)
        options.push([name, value ?? (takesValue.includes(name) ? args[++index] : undefined)])
    } else if (leading) break
    else operands.push(word)
  }
  const afterDashes = args[index] === '--' ? args.slice(index + 1) : []
  const named = (names: string): Option[] => {
    const wanted = names.split(' ')
    return options.filter(([name]) => wanted.includes(name))
  }
  return {
    operands: operands.concat(args[index] === '--' ? afterDashes : args.slice(index)),
    afterDashes,
    has: (names) => named(names).length > 0,
    values: (names) => named(names).flatMap(([, value]) => value ?? []),
  }
}

const ONLY_TELLS =
  /^(?:--?help|[-/]\?|--?dry-?run(?:=(?!none|false).*)?|[-–—](?:wi|wh(?:a|at|ati|atif)?)(?::\$true)?|--what-if)$/i

/** Whether a call only asks for help, or for what it would do. */
export function onlyTells(args: readonly string[]): boolean {
  const end = args.indexOf('--')
  return args.slice(0, end < 0 ? undefined : end).some((word) => ONLY_TELLS.test(word))
}
