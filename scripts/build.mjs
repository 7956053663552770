// Bundles everything into dist/, so that an installed Beckon needs no package but Electron.

import { copyFile, rm, writeFile } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { build } from 'esbuild'
import { licensesOf } from './licenses.mjs'

const WASM_FILES = [
  'node_modules/@bokuweb/zstd-wasm/dist/common/zstd.wasm',
  'node_modules/@sqlite.org/sqlite-wasm/dist/sqlite3.wasm',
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

/** @type {import('esbuild').BuildOptions} */
const forNode = {
  ...common,
  platform: 'node',
  target: 'node20.18',
  format: 'esm',
  splitting: true,
  mainFields: ['module', 'main'],
  external: ['electron', 'bufferutil', 'utf-8-validate'],
  banner: { js: COMMON_JS_GLOBALS },
}

// Bundled apart. The MCP SDK uses all of zod, which the tray and every command would then load,
// and the hook has no time for the dozens of chunks that it would share with them.
const SEPARATE_COMMANDS = ['mcp', 'hook']

/** @type {import('esbuild').Plugin} */
const separateCommands = {
  name: 'separate-commands',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/commands\// }, ({ path }) => {
      const name = basename(path, '.ts')
      return SEPARATE_COMMANDS.includes(name) ? { path: `./${name}.js`, external: true } : undefined
    }),
}

/** Large, and needed by few hook calls. Each is bundled alone, under the name given here. */
const HOOK_PARTS = {
  'hook-settings': 'src/store/settings.ts',
  'hook-sqlite': 'src/sessions/stores/sqlite/engine.ts',
}

/**
 * Node takes a millisecond to load a file, and shared chunks multiply with each agent. So the hook is one file,
 * which holds only each agent's hook and format.
 * @type {import('esbuild').Plugin}
 */
const leanHook = {
  name: 'lean-hook',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ kind, path, importer, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined
      const [part] =
        Object.entries(HOOK_PARTS).find(([, file]) => resolve(file) === resolve(resolveDir, path)) ?? []
      if (part) return { path: `./${part}.js`, external: true }
      const isUnused =
        /agents[\\/](?:registry|[^\\/]+[\\/]index)\.ts$/.test(importer) &&
        !/\/(?:hook|format)\.ts$/.test(path)
      return isUnused ? { path, external: true } : undefined
    }),
}

await rm('dist', { recursive: true, force: true })
const bundles = await Promise.all([
  build({
    ...forNode,
    entryPoints: {
      cli: 'src/cli/index.ts',
      main: 'src/main/index.ts',
      'root-process': 'src/monitor/root-process.ts',
    },
    plugins: [separateCommands],
  }),
  build({ ...forNode, entryPoints: ['src/cli/commands/mcp.ts'], chunkNames: 'mcp-[hash]' }),
  build({
    ...forNode,
    entryPoints: { hook: 'src/cli/commands/hook.ts', ...HOOK_PARTS },
    splitting: false,
    plugins: [leanHook],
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
    // The page travels in its own URL, where every byte delays the first paint.
    minifyIdentifiers: true,
  }),
])

const bundled = bundles.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}))
await Promise.all([
  ...[...WASM_FILES, 'src/renderer/popover.html'].map((file) => copyFile(file, `dist/${basename(file)}`)),
  writeFile('dist/third-party-licenses.txt', await licensesOf([...bundled, ...WASM_FILES])),
])
