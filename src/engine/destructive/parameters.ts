import { ITEM } from './call.ts'

/** A cmdlet's arguments, bound as PowerShell binds them: in any case, and by any prefix of a name. */
export interface Parameters {
  positional: string[]
  /** Whether a switch is on. */
  has(name: string): boolean
  values(...names: string[]): string[]
}

const COMMON = 'erroraction ea warningaction wa informationaction errorvariable ev outvariable ov'
const FILE_PARAMETERS = 'path literalpath lp pspath filter include exclude credential stream depth attributes'

/** `valued` lists, in lower case, the parameters that take a value. */
export function readParameters(args: readonly string[], valued = FILE_PARAMETERS): Parameters {
  const takesValue = `${valued} ${COMMON}`.split(' ')
  const positional: string[] = []
  const named: [prefix: string, value: string][] = []
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? ''
    const [, written, attached] = /^[-–—]([a-z]+)(?::(.*))?$/is.exec(word) ?? []
    const prefix = written?.toLowerCase()
    // `-f` is short for both -Filter and -Force, and people mean the latter.
    const wantsValue =
      attached === '' || (prefix !== 'f' && takesValue.some((name) => name.startsWith(prefix ?? '')))
    if (prefix === undefined) positional.push(word)
    else named.push([prefix, attached || (wantsValue ? (args[++index] ?? '') : '$true')])
  }
  const bound = (name: string): string[] =>
    named.flatMap(([prefix, value]) => (name.startsWith(prefix) ? value : []))
  return {
    positional: positional.flatMap((word) => word.split(ITEM)),
    has: (name) => bound(name).some((value) => !/^(?:\$false|0)$/i.test(value)),
    values: (...names) => [...new Set(names.flatMap(bound))].flatMap((value) => value.split(ITEM)),
  }
}

/** The paths that a file cmdlet is given by its arguments. */
export const pathsOf = (parameters: Parameters): string[] =>
  parameters.values('path', 'literalpath', 'lp', 'pspath').concat(parameters.positional)
