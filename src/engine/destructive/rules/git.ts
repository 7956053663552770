import { byName, type Rule } from '../call.ts'
import { type Options, readOptions } from '../options.ts'
import { isRebuildable } from '../rebuildable.ts'
import { subcommandRules } from './subcommands.ts'

const GLOBAL_VALUED = 'C c git-dir work-tree namespace config-env'

/** No branch is named like this. `.js` is left out, because libraries lend such names to branches. */
const SURELY_A_PATH =
  /^(?:\.|:\/|\/)|\*|\/$|\.(?:[cm]?tsx?|jsx|py|go|rs|rb|java|kt|cs|cpp|php|css|html|json|ya?ml|toml|lock|md|txt|sh|sql)$/

function checkout({ has, operands, afterDashes }: Options): boolean {
  if (has('f force')) return true
  // These make a branch, ask about each change, or settle a conflict.
  if (has('b B orphan t track detach p patch ours theirs m merge conflict')) return false
  return (
    afterDashes.length > 0 ||
    operands.length > 1 ||
    has('pathspec-from-file') ||
    operands.some((word) => SURELY_A_PATH.test(word))
  )
}

const restore = ({ has, operands }: Options): boolean =>
  (operands.length > 0 || has('pathspec-from-file')) &&
  (has('W worktree') || !has('S staged')) &&
  !has('p patch ours theirs')

const push = ({ has, operands }: Options): boolean =>
  !has('n') &&
  (has('f force force-with-lease d delete mirror prune') ||
    operands.slice(1).some((refspec) => /^[+:]./.test(refspec)))

const clean = ({ has, operands }: Options): boolean =>
  has('f force') && !has('n i interactive') && !(operands.length > 0 && operands.every(isRebuildable))

/** For each subcommand, its options that take a value and when it destroys work. */
const SUBCOMMANDS = byName<[valued: string, destroys: (options: Options) => boolean]>({
  rm: ['', ({ has }) => has('f force') && has('r') && !has('cached n')],
  reset: ['', ({ has }) => has('hard')],
  clean: ['e exclude', clean],
  push: ['o push-option repo receive-pack exec', push],
  checkout: ['b B orphan pathspec-from-file', checkout],
  switch: ['c C create force-create orphan', ({ has }) => has('f force discard-changes')],
  restore: ['s source pathspec-from-file', restore],
  worktree: ['b B reason', ({ has, operands }) => operands[0] === 'remove' && has('f force')],
  branch: ['u format sort', ({ has }) => has('D') || (has('d delete') && has('f force'))],
  stash: [
    'm message',
    ({ operands, afterDashes }) => afterDashes.length === 0 && /^(?:drop|clear)$/.test(operands[0] ?? ''),
  ],
  reflog: ['', ({ has, operands }) => /^(?:expire|delete|drop)$/.test(operands[0] ?? '') && !has('n')],
  submodule: ['', ({ has, operands }) => operands[0] === 'deinit' && has('f force')],
  gc: ['', ({ values }) => values('prune').some((age) => age === 'now' || age === 'all')],
  'update-ref': ['m', ({ has }) => has('d')],
  'filter-branch': ['', () => true],
  'filter-repo': ['', ({ has }) => !has('analyze version')],
})

const git: Rule = ({ args }) => {
  const [name = '', ...rest] = readOptions(args, { valued: GLOBAL_VALUED, leading: true }).operands
  const [valued, destroys] = SUBCOMMANDS.get(name) ?? []
  const options = readOptions(rest, { valued })
  return destroys !== undefined && !options.has('h') && destroys(options)
}

export const GIT_RULES = byName<Rule>({
  git,
  ...subcommandRules({
    svn: ['revert -R|--recursive'],
    hg: ['purge|strip !-p|--print', 'revert -a|--all', 'update|up -C|--clean'],
  }),
  'git-filter-repo': (call) => git({ ...call, args: ['filter-repo', ...call.args] }),
  bfg: ({ args }) =>
    readOptions(args).has('D delete-files delete-folders b strip-blobs-bigger-than replace-text'),
})
