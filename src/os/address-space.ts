/** Under `ulimit -v`, V8 can abort the whole process when it starts a thread. Only Linux enforces that limit. */
export function isAddressSpaceLimited(): boolean {
  const { existsSync, readFileSync } = process.getBuiltinModule('node:fs')
  const limits = '/proc/self/limits'
  return existsSync(limits) && /^Max address space +\d/m.test(readFileSync(limits, 'latin1'))
}
