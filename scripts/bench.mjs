// Bundles the benchmark, which is TypeScript, and runs it.
import { build } from 'esbuild'

await build({
  entryPoints: { index: 'bench/index.ts', 'empty-app': 'bench/empty-app/main.ts' },
  outdir: '.bench',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  logLevel: 'warning',
})
await import(new URL('../.bench/index.mjs', import.meta.url).href)
