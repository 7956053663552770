// Files that people edit by hand: Beckon's settings, and the agents' settings that `beckon setup` changes.
import { accessSync, constants, lstatSync, readFileSync, statSync } from 'node:fs'

export const BOM = '\uFEFF'
const OWNER_MAY_WRITE = 0o200

export const isLink = (path: string): boolean =>
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false

export const withoutBom = (text: string): string => (text.startsWith(BOM) ? text.slice(1) : text)

/** The text with its BOM, or undefined if there is no such file. Throws for anything but a file in UTF-8. */
export function readUserFile(path: string, maxMegabytes = Infinity): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats && isLink(path)) throw new Error('it is a link to a file that does not exist')
  if (!stats) return undefined
  if (!stats.isFile()) throw new Error('it is not a regular file')
  if (stats.size > maxMegabytes * 2 ** 20) throw new Error(`it is larger than ${maxMegabytes} MB`)
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
}

/** Replacing a file needs only the right to write to its folder, so nothing else would stop at a read-only one. */
export function refuseReadOnly(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return
  if (!(stats.mode & OWNER_MAY_WRITE)) throw new Error('it is read-only')
  accessSync(path, constants.W_OK)
}
