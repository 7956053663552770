// A command that is over in a moment would spend a fifth of it compiling, so the build compiles it in advance.

// An `import` of a built-in module would load all that it exports lazily, such as streams.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs')
const { Script } = process.getBuiltinModule('node:vm')
const { createRequire } = process.getBuiltinModule('node:module')

/** V8 can read only what the same build of it has written. Under any other, the bundle is compiled as usual. */
export const bytecodeFileOf = (bundle: string): string =>
  `${bundle}.${process.versions.v8}-${process.platform}-${process.arch}.bin`

const loaded = new Map<string, unknown>()

/** `name` is that of a bundle beside this file, as scripts/precompile.mjs writes them. */
export function loadPrecompiled<Exports>(name: string): Exports {
  if (!loaded.has(name)) loaded.set(name, run(name))
  return loaded.get(name) as Exports
}

function run(name: string): unknown {
  const filename = `${import.meta.dirname}/${name}`
  const bytecode = bytecodeFileOf(filename)
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined
  const bundle = new Script(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext()
  const requireOther = createRequire(import.meta.url)
  const require = (id: string) => (id.startsWith('./') ? loadPrecompiled(id) : requireOther(id))
  const module = { exports: {} }
  bundle(module, require, filename, import.meta.dirname, import.meta.url)
  return module.exports
}
