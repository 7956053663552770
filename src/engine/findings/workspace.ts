import { posix, win32 } from 'node:path'
import { RecentMap } from '../../util/recent-map.ts'

const MAX_FOLDERS = 100
const AREA_DEPTH = 2
const WINDOWS_PATH = /^(?:[a-z]:[\\/]|\\\\)/i
const SCRATCH =
  /^(?:\/private)?\/(?:tmp|var\/tmp|var\/folders|dev)\/|^[a-z]:\\(?:(?:windows\\)?te?mp|users\\[^\\]+\\appdata\\local\\temp)\\/i
/** Agents keep their plans and memories as Markdown in a hidden folder of their own. */
const OWN_NOTES = /[\\/]\.[\w-]+[\\/](?:[^\\/]+[\\/]){0,2}(?:plans|memory|memories)[\\/][^\\/]+\.md$/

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

  /**
   * For a path outside the workspace, the file or folder two levels below where it parts from it, so that
   * the many files of another checkout make one point. Undefined where it cannot be told, and for an agent's scratch files and notes.
   */
  outsideArea(path: string): string | undefined {
    const { isAbsolute, sep } = flavourOf(path)
    if (!this.#first || !isAbsolute(path) || SCRATCH.test(path) || OWN_NOTES.test(path)) return undefined
    if ([this.#first, ...this.#folders.keys()].some((folder) => below(folder, path) !== undefined))
      return undefined
    const ours = this.#first.split(/[\\/]/)
    const parts = path.split(sep)
    return parts.slice(0, parts.findIndex((part, i) => part !== ours[i]) + AREA_DEPTH).join(sep)
  }

  shorten(path: string): string {
    return (this.#first && below(this.#first, path)) || path
  }
}
