// Bundles everything into dist/, so that an installed Beckon needs no package but Electron.

import { copyFile, rm, writeFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { build } from 'esbuild'
import { licensesOf } from './licenses.mjs'

const WASM_FILES = [
  'node_modules/@bokuweb/zstd-wasm/dist/common/zstd.wasm',
  'node_modules/web-tree-sitter/web-tree-sitter.wasm',
  'node_modules/tree-sitter-powershell/tree-sitter-powershell.wasm',
]

// Bundled CommonJS libraries expect these. Chunks sit directly in dist/, beside the .wasm files.
const COMMON_JS_GLOBALS = `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`

/** @type {import('esbuild').BuildOptions} */
const common = {
  bundle: true,
  outdir: 'dist',
  metafile: true,
  logLevel: 'warning',
  minifySyntax: true,
  minifyWhitespace: true,
}

await rm('dist', { recursive: true, force: true })
const bundles = await Promise.all([
  build({
    ...common,
    entryPoints: { cli: 'src/cli/index.ts', main: 'src/main/index.ts' },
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
    entryPoints: { preload: 'src/main/popover/preload.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['electron'],
  }),
  build({
    ...common,
    entryPoints: { popover: 'src/renderer/index.tsx' },
    target: 'chrome130',
  }),
])

const bundled = bundles.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}))
await Promise.all([
  ...[...WASM_FILES, 'src/renderer/popover.html'].map((file) => copyFile(file, `dist/${basename(file)}`)),
  writeFile('dist/third-party-licenses.txt', await licensesOf([...bundled, ...WASM_FILES])),
])
