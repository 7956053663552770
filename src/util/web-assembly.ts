export class NoWebAssemblyError extends Error {}

/**
 * Throws unless WebAssembly can start. Each instance reserves about 10 GB of address space, which `ulimit -v` may forbid.
 * Ask before loading a library: on such a failure, theirs wait for ever or end the process.
 */
export function requireWebAssembly(): void {
  try {
    new WebAssembly.Memory({ initial: 1 })
  } catch (error) {
    throw new NoWebAssemblyError(String(error))
  }
}
