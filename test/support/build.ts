import { execFileSync } from 'node:child_process'

/** Tests of the command and the app run what users run: the built bundle. */
export function setup() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' })
}
