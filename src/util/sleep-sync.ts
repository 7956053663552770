/** Blocks the whole process, so it is only for the rare wait inside a synchronous save. */
export function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)
}
