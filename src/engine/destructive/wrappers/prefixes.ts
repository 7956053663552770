import { byName, type Call, callOf, type Script, type Wrapper } from '../call.ts'
import { readOptions } from '../options.ts'
import { movedTo } from '../paths.ts'
import { node, shellScript } from './scripts.ts'

/** A program that runs the rest of its command line. Option names are separated by spaces. */
interface Prefix {
  valued?: string
  /** The options with which it runs nothing. */
  inert?: string
  /** The options that name the folder to run in. */
  folder?: string
  /** The options whose value is a shell script. */
  script?: string
  /** How many operands of its own come before the command. */
  skip?: number
}

const ASSIGNMENT = /^(\w+)=(.*)$/s

function runRest({ args, input, scope }: Call, prefix: Prefix): (Call | Script)[] {
  const { valued = '', inert = '', folder = '', script = '', skip = 0 } = prefix
  const options = readOptions(args, { valued: `${valued} ${folder} ${script}`.trim(), leading: true })
  if (options.has(`help version ${inert}`)) return []
  const rest = options.operands.slice(skip)
  const start = rest.findIndex((word) => !ASSIGNMENT.test(word) && word !== '-' && word !== '--')
  const words = start < 0 ? [] : rest.slice(start)
  const inner = { ...movedTo(scope, options.values(folder).at(-1)), variables: new Map(scope.variables) }
  for (const word of rest.slice(0, start)) {
    const [, name, value] = ASSIGNMENT.exec(word) ?? []
    if (name && value) inner.variables.set(name, value)
  }
  const [text] = options.values(script)
  if (text !== undefined) return [shellScript([text, ...words], inner, input)]
  // `flock FILE -c TEXT` and `sudo -i <<EOF` go through a shell.
  if (words[0] === '-c' || (words.length === 0 && options.has('i s login shell')))
    return [callOf(['sh', ...words], inner, input)]
  // A package may be named with its version, as in `npx prisma@6`.
  return [callOf([words[0]?.replace(/(?<=.)@[^/]*$/, '') ?? '', ...words.slice(1)], inner, input)]
}

const prefix =
  (grammar: Prefix = {}): Wrapper =>
  (call) =>
    runRest(call, grammar)

/** A tool that runs a command under some of its own subcommands. */
const runner =
  (subcommands: string, grammar: Prefix = {}): Wrapper =>
  (call) => {
    const { operands } = readOptions(call.args, {
      valued: `${grammar.valued} ${grammar.folder}`,
      leading: true,
    })
    return subcommands.split(' ').includes(operands[0] ?? '')
      ? runRest({ ...call, args: operands.slice(1) }, grammar)
      : []
  }

const NODE_RUNNER = { valued: 'p package w workspace filter F', folder: 'C dir prefix cwd', script: 'c call' }

/** `yarn prisma` runs a package's program as `yarn exec prisma` does, but `yarn rm` is yarn's own. */
const packageManager: Wrapper = (call) => {
  const valued = `${NODE_RUNNER.valued} ${NODE_RUNNER.folder}`
  const [first = '', ...rest] = readOptions(call.args, { valued, leading: true }).operands
  if (first === 'workspace') return [callOf([call.name, ...rest.slice(1)], call.scope, call.input)]
  if (/^(?:exec|dlx|x)$/.test(first)) return runRest({ ...call, args: rest }, NODE_RUNNER)
  const words = first === 'run' ? rest.filter((word) => word !== '--') : [first, ...rest]
  return /^(?:rm|env|find|format)$/.test(words[0] ?? '') ? [] : [callOf(words, call.scope, call.input)]
}

export const PREFIX_WRAPPERS = byName<Wrapper>({
  sudo: prefix({
    valued:
      'u user g group h host p prompt C close-from r role t type T command-timeout U other-user R chroot',
    inert: 'l list v validate e edit V K',
    folder: 'D chdir',
  }),
  'doas pkexec run0 gsudo': prefix({ valued: 'u user', inert: 'C' }),
  env: prefix({ valued: 'u unset P a argv0', folder: 'C chdir', script: 'S split-string' }),
  command: prefix({ inert: 'v V' }),
  exec: prefix({ valued: 'a' }),
  'builtin nohup setsid busybox toybox unbuffer chronic noglob nocorrect fakeroot winpty shx cross-env k3s microk8s':
    prefix(),
  'proxychains proxychains4 torsocks': prefix({ valued: 'f' }),
  'time gtime': prefix({ valued: 'f format o output' }),
  'timeout gtimeout': prefix({ valued: 's signal k kill-after', skip: 1 }),
  nice: prefix({ valued: 'n adjustment' }),
  ionice: prefix({ valued: 'c class n classdata', inert: 'p pid' }),
  'chrt taskset': prefix({ inert: 'p pid', skip: 1 }),
  'chroot gosu su-exec': prefix({ valued: 'userspec groups', skip: 1 }),
  flock: prefix({ valued: 'w timeout E conflict-exit-code', skip: 1 }),
  stdbuf: prefix({ valued: 'i o e' }),
  caffeinate: prefix({ valued: 't w' }),
  'strace ltrace': prefix({ valued: 'e o p s u' }),
  'systemd-run': prefix({ valued: 'u unit p property E setenv uid gid', folder: 'working-directory' }),
  'nsenter unshare': prefix({ valued: 't target' }),
  'dotenv env-cmd': prefix({ valued: 'e v f c' }),
  'spring sail symfony ddev lando': prefix(),
  'npx bunx pnpx uvx': prefix({ ...NODE_RUNNER, valued: `${NODE_RUNNER.valued} from with` }),
  'npm pnpm yarn': packageManager,
  bun: (call) => [...packageManager(call), ...node(call)],
  'uv poetry pipenv pdm hatch pipx pixi conda mamba micromamba doppler op dotenvx infisical railway rye':
    runner('run', {
      valued:
        'n name p prefix python with project env-file extra group e env environment f c config s service a app',
      folder: 'directory cwd',
    }),
  'bundle rbenv pyenv asdf mise composer': runner('exec'),
  'direnv aws-vault': runner('exec', { skip: 1 }),
})
