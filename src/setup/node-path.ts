import { realpathSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'

export const NODE = process.platform === 'win32' ? 'node.exe' : 'node'

/** A folder that goes with one release of Node, or with one shell, as the links that fnm makes do. */
const SHORT_LIVED = /[\\/](?:v?\d+\.\d+\.\d+[^\\/]*|fnm_multishells)[\\/]/

/** From the folder of one release to the link that its installer moves on at an upgrade. */
const LASTING_LINKS: readonly [release: RegExp, link: string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+/, '/opt/$1'], // Homebrew
  [/node-versions([\\/])[^\\/]+[\\/]installation/, 'aliases$1default'], // fnm
  [/(installs[\\/]node[\\/])[^\\/]+/, '$1latest'], // mise
  [/(installs[\\/]node[\\/]\d+)[^\\/]+/, '$1'], // mise, held at one major release
  [/^\/snap\/node\/\d+/, '/snap/node/current'],
]

function realPathOf(path: string): string | undefined {
  try {
    return realpathSync(path)
  } catch {
    return undefined
  }
}

/** Where a shell would look for Node. Some of these paths do not exist. */
export const placesOnPath = (): string[] =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, NODE))

/** A path to this same Node that will lead to its successor after an upgrade, where there is one. */
export function lastingPathTo(node: string): string {
  const real = realPathOf(node) ?? node
  const links = LASTING_LINKS.filter(([release]) => release.test(real)).map(([release, link]) =>
    real.replace(release, link),
  )
  return (
    [...links, ...placesOnPath()].find((path) => !SHORT_LIVED.test(path) && realPathOf(path) === real) ?? real
  )
}
