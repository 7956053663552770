/** Folders and files that only a tool ever fills. `dist`, `build` and `target` are missing: people keep work there too. */
const NAMES = String.raw`
  node_modules bower_components \.pnpm-store \.next \.nuxt \.svelte-kit \.astro \.angular \.docusaurus \.expo
  \.turbo \.parcel-cache \.vite \.swc \.cache \.sass-cache \.eslintcache \.stylelintcache \.nyc_output
  [^/]*\.tsbuildinfo \.(?:yarn|nx)/cache \.npm playwright-report test-results storybook-static
  \.output \.vercel/output \.wrangler/tmp \.serverless vendor/bundle (?:bin|obj)/(?:Debug|Release)
  package-lock\.json yarn\.lock pnpm-lock\.yaml bun\.lockb? Podfile\.lock
  __pycache__ [^/]*\.py[co] [^/]*\.py\[co+d?\] \.(?:pytest|mypy|ruff)_cache \.tox \.nox \.hypothesis \.?venv \.eggs [^/]*\.egg-info
  \.ipynb_checkpoints htmlcov \.coverage (?<!(?:src|app|lib)/(?:[^/]*/){0,9})coverage(?=/?$)
  (?<!~/)\.gradle \.gradle/caches \.m2/repository [^/]*\.class [^/]*\.o target/(?:debug|release) \.cargo/registry
  CMakeFiles CMakeCache\.txt \.ccache \.?zig-cache \.dart_tool \.stack-work dist-newstyle elm-stuff
  DerivedData Pods Library/Caches \.terraform \.terragrunt-cache (?<!^/)(?:tmp|var)/cache
  \.DS_Store Thumbs\.db`

const REBUILDABLE = new RegExp(`(?:^|/)(?:${NAMES.trim().split(/\s+/).join('|')})(?:/|$)`)

/** Whether a path is, or lies in, something that a tool would make again. */
export const isRebuildable = (path: string): boolean => REBUILDABLE.test(path)

/** Stands for whatever a search for such names finds. */
export const A_REBUILDABLE_NAME = '.cache'
