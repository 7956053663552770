import { readFileSync, readlinkSync } from 'node:fs'

function orEmpty(read: () => string): string {
  try {
    return read().trim()
  } catch {
    return ''
  }
}

/**
 * Returns a test of whether the pids of a status file's `pidDomain` are those that Beckon sees. They
 * are not for a container or another machine that shares the folder.
 */
export function createPidDomainTest(): (pidDomain: string | undefined) => boolean {
  if (process.platform !== 'linux') return (pidDomain) => !pidDomain?.includes(':pid:[')
  const machineId = orEmpty(() => readFileSync('/etc/machine-id', 'utf8'))
  const namespace = orEmpty(() => readlinkSync('/proc/self/ns/pid'))
  return (pidDomain) => pidDomain === undefined || pidDomain === `linux:${machineId}:${namespace}`
}
