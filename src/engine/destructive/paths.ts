import { posix } from 'node:path'
import { GLOB, type Scope } from './call.ts'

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

/** Whether deleting these paths could lose work. */
export const losesWork = (paths: readonly string[], scope: Scope): boolean =>
  paths.some((path) => path !== '' && !isDisposable(path, scope))

export const movedTo = (scope: Scope, folder: string | undefined): Scope =>
  folder === undefined ? scope : { ...scope, cwd: resolvePath(folder, scope.cwd) }
