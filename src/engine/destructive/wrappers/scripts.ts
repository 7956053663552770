import {
  byName,
  type Call,
  callOf,
  type Interpreter,
  ITEM,
  type Scope,
  type Script,
  type Wrapper,
} from '../call.ts'
import { readOptions } from '../options.ts'
import { readParameters } from '../parameters.ts'
import { setParameters } from '../readers/bash-builtins.ts'

const childOf = (scope: Scope): Scope => ({ ...scope, variables: new Map(scope.variables) })

/** Words that are joined and given to a shell, as `ssh` and `eval` do. */
export const shellScript = (words: readonly string[], scope: Scope, input?: string): Script => ({
  language: 'bash',
  text: words.join(' '),
  input,
  scope: childOf(scope),
})

/** A "file" that holds a line break is the text of a process substitution. */
const textOfFile = (file: string | undefined, input: string | undefined): string | undefined =>
  file === undefined || file === '-' || file === '/dev/stdin' ? input : file.includes('\n') ? file : undefined

const posixShell: Wrapper = ({ args, input, scope }) => {
  const dashed = args.map((word) => (/^\+[a-zA-Z]+$/.test(word) ? `-${word.slice(1)}` : word))
  const { operands, has } = readOptions(dashed, { valued: 'o O rcfile init-file', leading: true })
  const text = has('c command') ? operands[0] : textOfFile(has('s') ? undefined : operands[0], input)
  if (text === undefined || has('n help version')) return []
  const script = shellScript([text], scope, has('c') ? input : undefined)
  if (has('c') && operands[1]) script.scope.variables.set('0', operands[1])
  setParameters(script.scope.variables, operands.slice(has('c') ? 2 : has('s') ? 0 : 1))
  return [script]
}

const switchUser: Wrapper = ({ args, input, scope }) => {
  const { values, afterDashes } = readOptions(args, { valued: 'c command s shell u user g group' })
  const [text] = values('c command')
  if (text !== undefined) return [shellScript([text], scope, input)]
  return [callOf(afterDashes.length > 0 ? afterDashes : ['sh'], scope, input)]
}

const POWERSHELL_VALUED =
  /^[-/](?:ex\w*|ep|w|wi\w*|wd|wo\w*|o|of|ou\w*|inp\w*|if|v\w*|config\w*|settings\w*)$/i

const powershell: Wrapper = ({ args, input, scope }) => {
  const script = (text: string | undefined): Script[] =>
    text === undefined ? [] : [{ language: 'powershell', text, scope: { ...scope, variables: new Map() } }]
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? ''
    const name = /^(?:--?|\/)(\w+)$/.exec(word)?.[1]?.toLowerCase()
    const rest = args.slice(index + 1)
    if (name === undefined) return script(word === '-' ? input : [word, ...rest].join(' '))
    if ('command'.startsWith(name)) return script(rest[0] === '-' ? input : rest.join(' '))
    if ('file'.startsWith(name)) return script(textOfFile(rest[0], input))
    if (name === 'ec' || 'encodedcommand'.startsWith(name))
      return script(Buffer.from(rest[0] ?? '', 'base64').toString('utf16le'))
    if (POWERSHELL_VALUED.test(word)) index++
  }
  return script(input)
}

const cmd: Wrapper = ({ args, input, scope }) => {
  // Git Bash needs the slash doubled.
  const runs = /^(?:\/[a-z])?\/{1,2}[ck]/i
  const start = args.findIndex((word) => runs.test(word))
  const words = [args[start]?.replace(runs, '') ?? '', ...args.slice(start + 1)].filter(Boolean)
  const quoted = words.map((word) => (words.length > 1 && /\s/.test(word) ? `"${word}"` : word))
  const text = start < 0 ? input : quoted.join(' ')
  return text === undefined ? [] : [{ language: 'cmd', text, scope: { ...scope, variables: new Map() } }]
}

const startProcess: Wrapper = ({ args, scope }) => {
  const { values, positional } = readParameters(
    args,
    'filepath argumentlist args verb workingdirectory windowstyle',
  )
  const text = [...values('filepath'), ...positional, ...values('argumentlist', 'args')].join(' ')
  return [
    callOf(
      (text.match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replace(/^"|"$/g, '')),
      scope,
    ),
  ]
}

const invokeExpression: Wrapper = ({ args, input, scope }) => [
  {
    language: 'powershell',
    text: (args.find((word) => !word.startsWith('-')) ?? input ?? '').replaceAll(ITEM, '\n'),
    scope,
  },
]

/** Script files are not opened, but these are known by their names. */
const FRAMEWORK_SCRIPT = /^(?:manage\.py|artisan|console|ace|rails|rake)$/
const PACKAGED_SCRIPT = /node_modules\/(?:\.bin\/)?([\w-]+)/

/** `code` lists the options whose value is a program. Without one, it comes from standard input. */
const interpreter =
  (language: Interpreter, code: string, valued: string): Wrapper =>
  ({ args, input, scope }) => {
    const { operands, values, has } = readOptions(args, { valued: `${code} ${valued}`, leading: true })
    const text = has(code) ? values(code).join('\n') : textOfFile(operands[0], input)
    if (language === 'python' && has('m')) return [callOf(args.slice(args.indexOf('-m') + 1), scope, input)]
    if (text !== undefined) return [{ language, text, scope }]
    const [, packaged] = PACKAGED_SCRIPT.exec(operands[0] ?? '') ?? []
    const program = callOf([packaged ?? operands[0] ?? '', ...operands.slice(1)], scope, input)
    return packaged || FRAMEWORK_SCRIPT.test(program.name) ? [program] : []
  }

export const node = interpreter('javascript', 'e eval p print pe', 'r require import input-type')

const firstOperandAs =
  (language: Interpreter, valued: string): Wrapper =>
  ({ args, scope }: Call) => [{ language, text: readOptions(args, { valued }).operands[0] ?? '', scope }]

export const SCRIPT_WRAPPERS = byName<Wrapper>({
  'sh bash zsh dash ksh mksh ash fish csh tcsh source .': posixShell,
  'su runuser script': switchUser,
  eval: ({ args, input, scope }) => [{ language: 'bash', text: args.join(' '), input, scope }],
  watch: ({ args, scope }) => [
    shellScript(readOptions(args, { valued: 'n interval', leading: true }).operands, scope),
  ],
  'nix-shell': ({ args, scope }) => [
    shellScript(readOptions(args, { valued: 'run command' }).values('run command'), scope),
  ],
  tmux: ({ args, scope }) => {
    const [command = '', ...words] = readOptions(args, { valued: 'L S s n t c e x y' }).operands
    return /^(?:new|neww|new-session|new-window|split-window)$/.test(command)
      ? [shellScript(words, scope)]
      : []
  },
  'powershell pwsh': powershell,
  cmd,
  'start-process saps start': startProcess,
  'invoke-expression iex': invokeExpression,
  'python pypy py': interpreter('python', 'c', 'm W X'),
  'node nodejs tsx ts-node': node,
  deno: (call) =>
    call.args[0] === 'eval' ? firstOperandAs('javascript', 'ext')({ ...call, args: call.args.slice(1) }) : [],
  ruby: interpreter('ruby', 'e', 'r I C'),
  perl: interpreter('perl', 'e E', 'M m I'),
  php: interpreter('php', 'r', 'd c'),
  'awk gawk mawk': firstOperandAs('awk', 'F v f'),
})
