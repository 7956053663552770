import { posix, win32 } from 'node:path'
import { RecentMap } from './recent-map.ts'

const MAX_FOLDERS = 100
const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i
const SCRATCH =
  /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev)\/|^[a-z]:\\(?:(?:windows\\)?te?mp|users\\[^\\]+\\appdata\\local\\temp)\\/i

/** A log may come from another platform than the one that reads it. */
const flavourOf = (folder: string) => (WINDOWS_PATH.test(folder) ? win32 : posix)

/** Undefined for a path that is not below the folder. */
function below(folder: string, path: string): string | undefined {
  const { relative, isAbsolute, sep } = flavourOf(folder)
  if (!isAbsolute(folder) || !isAbsolute(path) || flavourOf(path) !== flavourOf(folder)) return undefined
  const rest = relative(folder, path)
  return rest === '..' || rest.startsWith(`..${sep}`) || isAbsolute(rest) ? undefined : rest
}

export function resolveFrom(cwd: string | undefined, path: string): string {
  const { isAbsolute, join, normalize } = flavourOf(WINDOWS_PATH.test(path) ? path : (cwd ?? ''))
  return !cwd || isAbsolute(path) || path.startsWith('~') ? normalize(path) : join(cwd, path)
}

/** The folders that a session has worked in. There are several once it changes folder or uses a worktree. */
export class Workspace {
  #first: string | undefined
  readonly #folders = new RecentMap<string, true>(MAX_FOLDERS)

  add(folder: string): void {
    this.#first ??= folder
    this.#folders.set(folder, true)
  }

  /** False where it cannot be told, and for scratch files, which nobody needs to check. */
  isOutside(path: string): boolean {
    if (!this.#first || !flavourOf(path).isAbsolute(path) || SCRATCH.test(path)) return false
    return [this.#first, ...this.#folders.keys()].every((folder) => below(folder, path) === undefined)
  }

  shorten(path: string): string {
    return (this.#first && below(this.#first, path)) || path
  }
}
