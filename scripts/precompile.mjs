// Writes the bundles that src/cli/precompiled.ts loads: each is one function, with V8's bytecode for it.

import { readFileSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { resolve } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'

/** @type {import('esbuild').BuildOptions} */
export const AS_ONE_FUNCTION = {
  format: 'cjs',
  splitting: false,
  outExtension: { '.js': '.cjs' },
  banner: { js: '(function (module, require, __filename, __dirname, __fileUrl) {"use strict";' },
  footer: { js: '})' },
  define: { 'import.meta.url': '__fileUrl', 'import.meta.dirname': '__dirname' },
  // Node lets a script that it did not load itself use `require`, but not `import()`.
  supported: { 'dynamic-import': false },
}

/**
 * esbuild would turn `import('module')` into a call of `require`, which Emscripten's code hides with a variable of its own.
 * @type {import('esbuild').Plugin}
 */
export const importingBuiltins = {
  name: 'importing-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /./ }, ({ kind, path }) =>
      kind === 'dynamic-import' && isBuiltin(path) ? { path, namespace: 'builtin' } : undefined,
    )
    onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}')`,
    }))
  },
}

/**
 * Puts in the place of `file` a function `entry` that loads the bundle `name`, and calls its own.
 * @param {{ name: string, file: string, entry: string }} part
 * @returns {import('esbuild').Plugin}
 */
export const loadingAtFirstCall = ({ name, file, entry }) => ({
  name: 'loading-at-first-call',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /./ }, ({ kind, path, resolveDir, namespace }) => {
      if (namespace === name) return { path, external: true }
      const isPart = kind === 'import-statement' && resolve(resolveDir, path) === resolve(file)
      return isPart ? { path: entry, namespace: name } : undefined
    })
    onLoad({ filter: /./, namespace: name }, () => ({
      contents: `export const ${entry} = (...args) => require('./${name}.cjs').${entry}(...args)`,
    }))
  },
})

/** @param {string} bundle */
export function writeBytecode(bundle) {
  // V8 would leave each function until its first call. It rejects bytecode that was saved under other flags.
  setFlagsFromString('--no-lazy')
  const script = new Script(readFileSync(bundle, 'utf8'))
  setFlagsFromString('--lazy')
  writeFileSync(
    `${bundle}.${process.versions.v8}-${process.platform}-${process.arch}.bin`,
    script.createCachedData(),
  )
}
