import { posix } from 'node:path'
import { byName, type Call, GLOB, ITEM, linesOf, UNKNOWN } from '../call.ts'
import { readFind } from '../find.ts'
import { readOptions } from '../options.ts'
import { FRESH_TEMP, resolvePath } from '../paths.ts'

const operandsOf = (args: readonly string[]): string[] => readOptions(args).operands
const unescaped = (text: string): string => text.replaceAll('\\n', '\n').replaceAll('\\t', '\t')

function echo({ args }: Call): string {
  const flags = /^-[neE]+$/.test(args[0] ?? '') ? args[0] : undefined
  const text = args.slice(flags ? 1 : 0).join(' ')
  return `${flags?.includes('e') ? unescaped(text) : text}\n`
}

function printf({ args }: Call): string {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args
  const rounds: string[] = []
  values.reverse()
  do
    rounds.push(
      unescaped(format)
        .replaceAll('\\0', '\n')
        .replace(/%[sbqd]/g, () => values.pop() ?? ''),
    )
  while (values.length > 0 && format.length < 100 && /%[sbqd]/.test(format))
  return rounds.join('')
}

function ls({ args }: Call): string {
  const { operands, has } = readOptions(args)
  if (operands.length === 0) return `${GLOB}*`
  return operands.map((path) => (has('d') || path.includes(GLOB) ? path : UNKNOWN)).join('\n')
}

function changeFolder({ args, scope }: Call): undefined {
  const [folder = '~'] = operandsOf(args)
  const target = folder === '-' ? (scope.variables.get('OLDPWD') ?? UNKNOWN) : folder
  scope.variables.set('OLDPWD', scope.cwd ?? UNKNOWN)
  scope.cwd = resolvePath(target, scope.cwd)
}

function read({ args, input, scope }: Call): undefined {
  for (const name of readOptions(args, { valued: 'd p n N t u' }).operands)
    scope.variables.set(name, linesOf(input ?? '')[0] ?? UNKNOWN)
}

export function setParameters(variables: Map<string, string>, values: readonly string[]): void {
  for (let index = 1; index <= 9; index++) variables.set(String(index), values[index - 1] ?? UNKNOWN)
  for (const name of ['@', '*']) variables.set(name, values.join(ITEM))
}

/** Commands whose effect on the shell, or whose output, later commands depend on. Each gives its output. */
export const BUILTINS = byName<(call: Call) => string | undefined>({
  echo,
  printf,
  ls,
  read,
  'cd pushd': changeFolder,
  popd: (call) => changeFolder({ ...call, args: ['-'] }),
  pwd: ({ scope }) => scope.cwd,
  mktemp: () => FRESH_TEMP,
  cat: ({ args, input }) => (operandsOf(args).every((file) => file === '-') ? input : undefined),
  sudo: ({ args }) => (args[0] === 'mktemp' ? FRESH_TEMP : undefined),
  'tee sort uniq head tail': ({ input }) => input,
  grep: ({ args, input }) => (readOptions(args).has('o c q') ? undefined : input),
  find: ({ args }) => readFind(args).found.join('\n'),
  dirname: ({ args: [path] }) => (path?.startsWith('/') ? posix.dirname(path) : undefined),
  'realpath readlink which': ({ args }) => operandsOf(args)[0],
  command: ({ args }) => (args[0] === '-v' ? args[1] : undefined),
  base64: ({ args, input }) =>
    input && readOptions(args).has('d D decode') ? Buffer.from(input, 'base64').toString() : undefined,
})
