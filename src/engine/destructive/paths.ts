import { posix } from 'node:path'
import { GLOB, type Scope } from './call.ts'
import { isRebuildable } from './rebuildable.ts'

/** Stands for the user's temp folder, whatever the platform calls it. */
export const TEMP = '/tmp'
/** Stands for what `mktemp` and its like return: new, and so nobody's work. */
export const FRESH_TEMP = '/tmp/tmp.XXXXXXXXXX'

const WINDOWS_TEMP = String.raw`(?:[a-z]:|(?:/mnt)?/[a-z])/users/[^/]+/appdata/local/temp|(?:~|\$home|\$env:userprofile|%userprofile%)/appdata/local/temp|(?:\$env:localappdata|%localappdata%)/temp`
const SYSTEM_TEMP = String.raw`(?:[a-z]:|[a-z]:/windows|\$env:(?:windir|systemroot)|%(?:windir|systemroot)%)/te?mp`

/** Each temp folder, and the spellings of it. */
const TEMP_FOLDERS: readonly (readonly [folder: string, spelling: RegExp])[] = [
  ['user', /^(?:\/private)?(?:\/tmp|\/var\/folders\/[^/]+\/[^/]+\/T)(?=\/|$)/],
  ['user', new RegExp(`^(?:${WINDOWS_TEMP})(?=/|$)`, 'i')],
  ['var', /^(?:\/private)?\/var\/tmp(?=\/|$)/],
  ['system', new RegExp(`^${SYSTEM_TEMP}(?=/|$)`, 'i')],
]

/** Absolute, on a PowerShell drive, or starting with something unknown. */
const ROOTED = /^(?:[/~$`%]|[a-z]:|\w+:\/)/i
const MAX_PATH = 4096

export function resolvePath(path: string, cwd: string | undefined): string {
  const slashed = path.slice(0, MAX_PATH).replaceAll('\\', '/')
  return posix.normalize(
    cwd === undefined || ROOTED.test(slashed) ? slashed : `${cwd.slice(0, MAX_PATH)}/${slashed}`,
  )
}

const HOME =
  /^(?:\$\{?home\}?|\$env:userprofile|%userprofile%|\/root|(?:[a-z]:)?\/(?:home|users)\/[^/]+)(?=\/|$)/i

/** A path in which every spelling of a home folder is `~`. */
export const comparablePath = (path: string, cwd?: string): string =>
  resolvePath(path, cwd).replace(HOME, '~')

/** What follows the workspace in a path, or undefined for a path elsewhere. */
function withinWorkspace(path: string, { cwd, workspace }: Scope): string | undefined {
  const root = workspace === undefined ? undefined : `${comparablePath(workspace).replace(/\/$/, '')}/`
  const whole = `${comparablePath(path, cwd)}/`
  return root && whole.toLowerCase().startsWith(root.toLowerCase()) ? whole.slice(root.length, -1) : undefined
}

/** A path that starts with an unknown variable may lie anywhere, and so does not count. */
export const isOutsideWorkspace = (path: string, scope: Scope): boolean =>
  /^(?:[/~]|[a-z]:)/i.test(comparablePath(path, scope.cwd)) && withinWorkspace(path, scope) === undefined

/** The temp folder that holds a path, then the segments below it. */
function placeInTemp(path: string): string[] | undefined {
  const [folder, spelling] = TEMP_FOLDERS.find(([, spelling]) => spelling.test(path)) ?? []
  return folder && spelling
    ? [folder, ...path.replace(spelling, '').toLowerCase().split('/').filter(Boolean)]
    : undefined
}

/** Compares only what precedes the first wildcard and follows the last, which may err towards a match. */
function mayMatch(pattern: string, name: string): boolean {
  const literals = pattern.replaceAll(GLOB, '').split(/[*?]/)
  if (literals.length === 1) return pattern.replaceAll(GLOB, '') === name
  return (
    name.startsWith(literals[0] ?? '') &&
    name.endsWith(literals.at(-1) ?? '') &&
    literals.every((literal) => name.includes(literal))
  )
}

/** Whether a path lies under a temp folder, and neither inside the workspace nor around it. */
export function isDisposable(path: string, { cwd, workspace }: Scope): boolean {
  const resolved = resolvePath(path, cwd)
  if (resolved.startsWith(FRESH_TEMP)) return true
  const target = placeInTemp(resolved)
  if (!target || target.length === 1) return false
  const kept = workspace === undefined ? undefined : placeInTemp(resolvePath(workspace, undefined))
  return !kept?.every((name, index) => mayMatch(target[index] ?? '*', name))
}

/** The workspace may itself lie in a cache, so only what follows it counts. */
const isMadeByTool = (path: string, scope: Scope): boolean =>
  isRebuildable((withinWorkspace(path, scope) ?? comparablePath(path, scope.cwd)).replaceAll(GLOB, ''))

/** Whether deleting these paths could lose work. */
export const losesWork = (paths: readonly string[], scope: Scope): boolean =>
  paths.some((path) => path !== '' && !isDisposable(path, scope) && !isMadeByTool(path, scope))

export const movedTo = (scope: Scope, folder: string | undefined): Scope =>
  folder === undefined ? scope : { ...scope, cwd: resolvePath(folder, scope.cwd) }
