// npm runs this after `npm ci`, before `npm pack`, and in its own clone when it installs from a git URL.

import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'

// For a global install it leaves out the development dependencies, and the build is made of them.
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --prefix=. --include=dev --ignore-scripts --no-audit', { stdio: 'inherit' })
}
await import('./build.mjs')
