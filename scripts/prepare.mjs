// npm runs this after `npm ci`, before `npm pack`, and in its own clone when it installs from a git URL.

import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'

const { _PACOTE_NO_PREPARE_: isGitClone, npm_config_global, npm_config_install_links } = process.env

// Without that option npm links to its temporary clone, deletes it, and fails with a baffling ENOENT.
if (isGitClone && npm_config_global === 'true' && npm_config_install_links !== 'true') {
  console.error('To install Beckon from git, add --install-links to the npm command.')
  process.exit(1)
}

// For a global install npm leaves out the development dependencies, and the build is made of them.
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --prefix=. --include=dev --ignore-scripts --no-audit', { stdio: 'inherit' })
}
await import('./build.mjs')
