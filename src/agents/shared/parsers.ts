import { readFile } from 'node:fs/promises'
import { setFlagsFromString } from 'node:v8'
import { findDestructive, mayNeedPowerShell, type PowerShellParser } from '../../engine/destructive/index.ts'
import type { ToolCall } from '../../engine/events/events.ts'

/** The build puts these files beside the bundle. Tests that run the source find them in their packages. */
const readWasm = (packageName: string): Promise<Buffer> => {
  const name = `${packageName}.wasm`
  const folder = import.meta.url.endsWith('.ts') ? `../../../node_modules/${packageName}/` : './'
  return readFile(new URL(folder + name, import.meta.url))
}

let powershell: Promise<PowerShellParser> | undefined

/** Loads once per process. It costs several megabytes, so call it only when `needsPowerShell` says so. */
export function loadPowerShell(): Promise<PowerShellParser> {
  powershell ??= Promise.all([
    import('../../engine/destructive/powershell-parser.ts'),
    readWasm('web-tree-sitter'),
    readWasm('tree-sitter-powershell'),
  ]).then(([{ createPowerShellParser }, runtime, grammar]) => {
    // V8 would spend 20 s of CPU on optimising the grammar's lexer, and Node waits for that before it exits.
    setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering')
    // A module keeps the choice that it was compiled with, so zstd is still optimised.
    return createPowerShellParser({ runtime, grammar }).finally(() =>
      setFlagsFromString('--wasm-dynamic-tiering'),
    )
  })
  return powershell
}

export const needsPowerShell = (call: ToolCall): boolean => call.commands?.some(mayNeedPowerShell) ?? false

/** The destructive check as the engine wants it: synchronous, and made once per call. */
export class DestructiveCheck {
  /** An answer was given without a parser that it needed. `load`, then ask again. */
  isMissingParser = false
  #powershell?: PowerShellParser
  readonly #parts = new WeakMap<ToolCall, string | undefined>()

  readonly partOf = (call: ToolCall, workspace: string | undefined): string | undefined => {
    if (this.#parts.has(call)) return this.#parts.get(call)
    if (!this.#powershell && needsPowerShell(call)) {
      this.isMissingParser = true
      return undefined
    }
    const context = { workspace, powershell: this.#powershell }
    let part: string | undefined
    for (const command of call.commands ?? []) part ??= findDestructive(command, context)?.part
    this.#parts.set(call, part)
    return part
  }

  async load(): Promise<void> {
    this.isMissingParser = false
    this.#powershell = await loadPowerShell()
  }
}
