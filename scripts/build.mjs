// Bundles everything into dist/, so that an installed Beckon needs no package but Electron.

import { copyFile, readFile, rm, writeFile } from 'node:fs/promises'
import { basename, resolve } from 'node:path'
import { build } from 'esbuild'
import { licensesOf } from './licenses.mjs'
import { AS_ONE_FUNCTION, importingBuiltins, loadingAtFirstCall, writeBytecode } from './precompile.mjs'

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

/** Bundled apart, under these names. The MCP SDK uses all of zod, which the tray and every command would then load. */
const SEPARATE = { mcp: 'src/cli/commands/mcp.ts' }
const COMMANDS = 'src/cli/run.ts'

/** Large, and needed by few runs of a one-file bundle. Each is bundled alone, under the name given here. */
const PARTS = {
  'part-settings': 'src/store/settings.ts',
  'part-sqlite': 'src/sessions/stores/sqlite/engine.ts',
  'part-destructive': 'src/engine/destructive/index.ts',
  'part-powershell': 'src/engine/destructive/powershell-parser.ts',
  'part-socket': 'src/agents/codex/presence/link.ts',
  'part-yaml': 'src/agents/copilot-cli/workspace-file.ts',
}

/** A part too, but a decoder calls it, and cannot wait for an `import()`. */
const SCRIPT_PARSER = { name: 'part-script', file: 'src/agents/codex/script/parser.ts', entry: 'parseScript' }

/**
 * Points dynamic imports of these files at their own bundles, and leaves out those that `isUnused` names.
 * @param {Record<string, string>} bundles
 * @param {string} extension
 * @param {(path: string, importer: string) => boolean} isUnused
 * @returns {import('esbuild').Plugin}
 */
const leavingOut = (bundles, extension = 'js', isUnused = () => false) => ({
  name: 'leaving-out',
  setup: ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind, path, importer, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined
      const [name] =
        Object.entries(bundles).find(([, file]) => resolve(file) === resolve(resolveDir, path)) ?? []
      if (name) return { path: `./${name}.${extension}`, external: true }
      return isUnused(path, importer) ? { path, external: true } : undefined
    }),
})

const AGENT_MANIFEST = /agents[\\/](?:registry|[^\\/]+[\\/]index)\.ts$/

/** @param {string} path @param {string} importer */
const isUnusedByHook = (path, importer) =>
  AGENT_MANIFEST.test(importer) && !/\/(?:hook|format)\.ts$/.test(path)

/** @param {string} path @param {string} command */
const isOtherCommand = (path, command) =>
  path.startsWith('./commands/') && path !== `./commands/${command}.ts`

/** @param {string} path @param {string} importer */
const isUnusedByReplay = (path, importer) =>
  isOtherCommand(path, 'replay') || (AGENT_MANIFEST.test(importer) && !path.endsWith('/format.ts'))

/** @param {string} path @param {string} importer */
const isUnusedByStatus = (path, importer) =>
  path === 'chokidar' ||
  isOtherCommand(path, 'status') ||
  (AGENT_MANIFEST.test(importer) && !/\/(?:format|presence)\b/.test(path))

/**
 * Node takes a millisecond to load a file, and shared chunks multiply with each agent. So a command that is over
 * in a moment is one file, which holds only what it can use.
 * @param {Record<string, string>} entryPoints
 * @param {(path: string, importer: string) => boolean} isUnused
 */
const oneFileEach = (entryPoints, isUnused) =>
  build({
    ...forNode,
    entryPoints,
    ...AS_ONE_FUNCTION,
    minifyIdentifiers: true,
    plugins: [leavingOut(PARTS, 'cjs', isUnused), loadingAtFirstCall(SCRIPT_PARSER), importingBuiltins],
  })

await rm('dist', { recursive: true, force: true })
const page = await build({
  ...common,
  entryPoints: { popover: 'src/renderer/index.tsx' },
  target: 'chrome130',
  minifyIdentifiers: true,
  charset: 'utf8',
})
const pageScript = await readFile('dist/popover.js', 'utf8')
await rm('dist/popover.js')

const precompiled = await Promise.all([
  oneFileEach({ hook: 'src/cli/commands/hook.ts', 'status-line': 'src/cli/status-line.ts' }, isUnusedByHook),
  oneFileEach({ status: COMMANDS }, isUnusedByStatus),
  oneFileEach({ replay: COMMANDS, 'replay-helper': 'src/cli/replay/helper.ts' }, isUnusedByReplay),
  oneFileEach({ ...PARTS, [SCRIPT_PARSER.name]: SCRIPT_PARSER.file }, isUnusedByHook),
])
for (const { metafile } of precompiled) Object.keys(metafile?.outputs ?? {}).forEach(writeBytecode)

const bundles = await Promise.all([
  build({
    ...forNode,
    entryPoints: { cli: 'src/cli/index.ts', 'replay-helper': 'src/cli/replay/helper-entry.ts' },
    splitting: false,
    banner: {},
    plugins: [leavingOut({ run: COMMANDS })],
  }),
  build({
    ...forNode,
    entryPoints: {
      run: COMMANDS,
      main: 'src/main/index.ts',
      'root-process': 'src/monitor/root-process.ts',
    },
    plugins: [leavingOut(SEPARATE)],
  }),
  build({ ...forNode, entryPoints: { mcp: SEPARATE.mcp }, chunkNames: 'mcp-[hash]' }),
  // A sandboxed preload script cannot be an ES module.
  build({
    ...common,
    entryPoints: { preload: 'src/main/popover/preload.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['electron'],
    charset: 'utf8',
    define: { PAGE_SCRIPT: JSON.stringify(pageScript) },
  }),
])

const bundled = [page, ...precompiled, ...bundles].flatMap(({ metafile }) =>
  Object.keys(metafile?.inputs ?? {}),
)
await Promise.all([
  ...[...WASM_FILES, 'src/renderer/popover.html'].map((file) => copyFile(file, `dist/${basename(file)}`)),
  writeFile('dist/third-party-licenses.txt', await licensesOf([...bundled, ...WASM_FILES])),
])
