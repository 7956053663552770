import { readFile } from 'node:fs/promises'
import { setFlagsFromString } from 'node:v8'
import type { CheckResult, PowerShellParser } from '../../engine/destructive/index.ts'
import type { ToolCall } from '../../engine/events/events.ts'
import type { Problem } from '../../engine/view/snapshot.ts'
import { requireWebAssembly } from '../../util/web-assembly.ts'
import { systemMessage } from './unreadable.ts'

/** The build puts these files beside the bundle. Tests that run the source find them in their packages. */
const readWasm = (packageName: string): Promise<Buffer> => {
  const name = `${packageName}.wasm`
  const folder = import.meta.url.endsWith('.ts') ? `../../../node_modules/${packageName}/` : './'
  return readFile(new URL(folder + name, import.meta.url))
}

let powershell: Promise<PowerShellParser> | undefined

/** Loads once per process. It costs several megabytes, so call it only when `mayNeedPowerShell` says so. */
export function loadPowerShell(): Promise<PowerShellParser> {
  powershell ??= Promise.all([
    import('../../engine/destructive/powershell-parser.ts'),
    readWasm('web-tree-sitter'),
    readWasm('tree-sitter-powershell'),
  ]).then(([{ createPowerShellParser }, runtime, grammar]) => {
    requireWebAssembly()
    // V8 would spend 20 s of CPU on optimising the grammar's lexer, and Node waits for that before it exits.
    setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering')
    // A module keeps the choice that it was compiled with, so zstd is still optimised.
    return createPowerShellParser({ runtime, grammar }).finally(() =>
      setFlagsFromString('--wasm-dynamic-tiering'),
    )
  })
  return powershell
}

type Checker = typeof import('../../engine/destructive/index.ts')

/** The destructive check as the engine wants it: synchronous, and made once per call. */
export class DestructiveCheck {
  /** An answer was given without a parser that it needed. `load`, then ask again. */
  isMissingParser = false
  /** Says why PowerShell goes unchecked, once its parser has failed to load. */
  readonly problems: Problem[] = []
  #checker?: Checker
  #hasTriedPowerShell = false
  #powershell?: PowerShellParser
  readonly #unchecked: ToolCall[] = []
  readonly #results = new WeakMap<ToolCall, CheckResult>()

  readonly resultFor = (call: ToolCall, workspace: string | undefined): CheckResult => {
    const known = this.#results.get(call)
    if (known) return known
    if (!this.#checker || (!this.#hasTriedPowerShell && this.#checker.mayNeedPowerShell(call))) {
      this.isMissingParser = true
      this.#unchecked.push(call)
      return {}
    }
    const result = this.#checker.checkCall(call, { workspace, powershell: this.#powershell })
    this.#results.set(call, result)
    return result
  }

  /** Loads the rules. Most passes meet no pending call, and never need them. */
  async prepare(): Promise<Checker> {
    this.#checker ??= await import('../../engine/destructive/index.ts')
    return this.#checker
  }

  async load(): Promise<void> {
    this.isMissingParser = false
    const { mayNeedPowerShell } = await this.prepare()
    if (!this.#unchecked.splice(0).some(mayNeedPowerShell)) return
    try {
      this.#powershell = await loadPowerShell()
    } catch (error) {
      this.problems[0] = { code: 'powershell-unchecked', detail: systemMessage(error) }
    }
    this.#hasTriedPowerShell = true
  }
}
