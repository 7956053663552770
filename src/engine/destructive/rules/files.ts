import { byName, FOUND, GLOB, ITEM, type Rule, type Scope, UNKNOWN } from '../call.ts'
import { readFind } from '../find.ts'
import { readOptions } from '../options.ts'
import { pathsOf, readParameters } from '../parameters.ts'
import { isOutsideWorkspace, losesWork } from '../paths.ts'
import { removesValuedFile, replacesValuedFile } from './configuration.ts'
import { isDisk } from './disks.ts'

/** Whether deleting single files loses work. Removing what `find` finds is `find -delete` by another name. */
function losesFiles(paths: readonly string[], wildcard: string, scope: Scope): boolean {
  const isSweep = (path: string): boolean =>
    path.includes(FOUND) || (path.includes(wildcard) && isOutsideWorkspace(path, scope))
  return losesWork(paths.filter(isSweep), scope) || removesValuedFile(paths, scope)
}

const rm: Rule = ({ args, scope }) => {
  const { operands, has } = readOptions(args)
  if (has('version')) return false
  if (has('r R recursive')) return losesWork(operands, scope)
  const forced = has('f force') ? operands.filter((path) => path.includes(GLOB)) : []
  return losesWork(forced, scope) || losesFiles(operands, GLOB, scope)
}

/** A redirection is reported as a `tee` to its target, or as a `truncate` if nothing is written. */
const tee: Rule = ({ args, scope }) => {
  const { operands, has } = readOptions(args)
  return operands.some(isDisk) || (!has('a append') && replacesValuedFile(operands, scope))
}

const cp: Rule = ({ args, scope }) =>
  isDisk(args.at(-1) ?? '') || (args.at(-2) === '/dev/null' && removesValuedFile(args.slice(-1), scope))

const find: Rule = ({ args, scope }) => {
  const { deletes, found } = readFind(args)
  return deletes && losesWork(found, scope)
}

const rsync: Rule = ({ args, scope }) => {
  const valued =
    'e rsh f filter exclude include exclude-from include-from files-from link-dest backup-dir log-file port chmod chown bwlimit timeout rsync-path B T M'
  const { operands, has } = readOptions(args, { valued })
  const deletes = has(
    'del delete delete-before delete-during delete-delay delete-after delete-excluded delete-missing-args',
  )
  // The host is dropped, and with it all that is known of this machine.
  const [, host, folder] = /^([^/]{2,}:)?(.*)$/s.exec(operands.at(-1) ?? '') ?? []
  const mirrored = losesWork([`${folder || '.'}/*`], host ? { variables: new Map() } : scope)
  return deletes && !has('n list-only') && operands.length > 1 && mirrored
}

const chmod: Rule = ({ args }) => {
  const [mode = '', ...paths] = readOptions(args).operands
  return paths.length > 0 && /^(?:0*777|(?:a|ugo)[+=]rwx)$/.test(mode)
}

/** Drives that hold the session's own settings, not files. */
const SESSION_DRIVE = /^(?:env|variable|alias|function):/i

const removeItem: Rule = ({ args, input, scope }) => {
  const parameters = readParameters(args)
  const given = pathsOf(parameters)
  const paths = (given.length > 0 ? given : (input ?? UNKNOWN).split(ITEM)).filter(
    (path) => !SESSION_DRIVE.test(path),
  )
  const sweeps = parameters.has('recurse') || parameters.has('force')
  return sweeps ? losesWork(paths, scope) : losesFiles(paths, '*', scope)
}

/** Windows switches may be run together, as in `/s/q`, and Git Bash needs their slash doubled. */
const SWITCHES = /^(?:\/{1,2}[a-z](?::[-a-z]+)?)+$/i

const cmdRemove: Rule = ({ name, args, scope }) => {
  const paths = args.filter((word) => !SWITCHES.test(word))
  if (args.some((word) => SWITCHES.test(word) && /\/s/i.test(word))) return losesWork(paths, scope)
  return (name === 'del' || name === 'erase') && losesFiles(paths, '*', scope)
}

const robocopy: Rule = ({ args, scope }) =>
  args.some((word) => /^\/{1,2}(?:mir|purge)$/i.test(word)) &&
  !args.some((word) => /^\/{1,2}l$/i.test(word)) &&
  losesWork(args.slice(1, 2), scope)

const removesOperands =
  (valued: string): Rule =>
  ({ args, scope }) =>
    losesWork(
      readOptions(args, { valued }).operands.filter((path) => path !== '-'),
      scope,
    )

export const FILE_RULES = byName<Rule>({
  'rm grm': rm,
  'find gfind': find,
  'shred gshred srm': removesOperands('n iterations s size random-source'),
  'rimraf del-cli': removesOperands('impl tmp'),
  rsync,
  tee,
  cp,
  chmod,
  'remove-item': removeItem,
  'rd rmdir del erase': cmdRemove,
  robocopy,
})
