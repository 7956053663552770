// Bundles everything into dist/, so that an installed Beckon needs no package but Electron.

import { existsSync } from 'node:fs'
import { copyFile, rm } from 'node:fs/promises'
import { basename } from 'node:path'
import { build } from 'esbuild'

const WASM_FILES = [
  'node_modules/@bokuweb/zstd-wasm/dist/common/zstd.wasm',
  'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  'node_modules/tree-sitter-powershell/tree-sitter-powershell.wasm',
]

// Bundled CommonJS libraries expect these. Chunks sit directly in dist/, beside the .wasm files.
const COMMON_JS_GLOBALS = `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`

/** @param {Record<string, string>} entries */
const present = (entries) =>
  Object.fromEntries(Object.entries(entries).filter(([, file]) => existsSync(file)))

/** @type {import('esbuild').BuildOptions} */
const common = {
  bundle: true,
  outdir: 'dist',
  logLevel: 'warning',
  minifySyntax: true,
  minifyWhitespace: true,
}

await rm('dist', { recursive: true, force: true })
await Promise.all([
  build({
    ...common,
    entryPoints: present({ cli: 'src/cli/index.ts', main: 'src/main/index.ts' }),
    platform: 'node',
    target: 'node20.18',
    format: 'esm',
    splitting: true,
    mainFields: ['module', 'main'],
    external: ['electron', 'bufferutil', 'utf-8-validate'],
    banner: { js: COMMON_JS_GLOBALS },
  }),
  // A sandboxed preload script cannot be an ES module.
  build({
    ...common,
    entryPoints: present({ preload: 'src/main/popover/preload.ts' }),
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['electron'],
  }),
  build({
    ...common,
    entryPoints: present({ popover: 'src/renderer/index.tsx' }),
    target: 'chrome130',
  }),
])
await Promise.all(
  [...WASM_FILES, 'src/renderer/popover.html']
    .filter((file) => existsSync(file))
    .map((file) => copyFile(file, `dist/${basename(file)}`)),
)
