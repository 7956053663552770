// Installs Beckon in each way that docs/install.md gives, into a folder of its own outside the checkout.
// `BECKON_COPIES=FOLDER npm run test:installed` then runs the copies. Linux only.

import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import manifest from '../package.json' with { type: 'json' }

const [target] = process.argv.slice(2)
if (!target) {
  console.error('Usage: node scripts/install-copies.mjs NEW_FOLDER')
  process.exit(2)
}
const checkout = resolve(import.meta.dirname, '..')
const folder = resolve(target)
const clone = join(folder, 'clone')

/** @type {(cwd: string, program: string, ...args: string[]) => unknown} */
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, stdio: 'inherit' })

/** @type {(prefix: string, ...args: string[]) => unknown} */
const install = (prefix, ...args) =>
  run(folder, 'npm', 'install', '--global', '--no-audit', '--prefix', join(folder, prefix), ...args)

/** Where Electron cannot be downloaded, the app is built on the one that the tests use. */
function electronOptions() {
  const dist = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (!dist) return []
  return [`-c.electronDist=${dist}`, `-c.electronVersion=${readFileSync(join(dist, 'version'), 'utf8')}`]
}

mkdirSync(folder)
run(folder, 'git', 'clone', '--quiet', checkout, clone)
run(clone, 'npm', 'ci', '--no-audit')
run(clone, 'npm', 'pack', '--silent', '--pack-destination', folder)
install('tarball', `./${manifest.name}-${manifest.version}.tgz`)
install('git', '--install-links', `git+${pathToFileURL(clone)}`)
const output = `-c.directories.output=${folder}`
run(clone, 'npm', 'run', 'package', '--', '--linux', 'dir', '--x64', output, ...electronOptions())
// No copy may lean on the clone that it came from.
rmSync(clone, { recursive: true })
