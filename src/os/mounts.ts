import { readFileSync, readlinkSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, parse, resolve } from 'node:path'

/** File systems that another program or machine serves. When that stops, every call on them waits for ever. */
const SERVED = /^(?:fuse(?:blk|\..*)?|nfs4?|cifs|smb3|9p|drvfs|virtiofs|vboxsf|ceph|afs|lustre|autofs)$/
const TABLE_KEPT_MS = 20
const MAX_LINKS = 40

const isWithin = (path: string, folder: string): boolean => `${path}/`.startsWith(join(folder, '/'))

/** The user's home is left out: Beckon's own files would hang with it. Undefined where there is no mount table. */
function servedMountPoints(): string[] | undefined {
  if (process.platform !== 'linux') return undefined
  try {
    return readFileSync('/proc/self/mounts', 'utf8')
      .split('\n')
      .map((line) => line.split(' '))
      .filter(([, , type = '']) => SERVED.test(type))
      .map(([, point = '']) =>
        point.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8))),
      )
      .filter((point) => !isWithin(homedir(), point))
  } catch {
    return undefined
  }
}

let lastRead: { at: number; points: string[] | undefined } | undefined

/** Callers ask about many folders in a row. */
function currentMountPoints(): string[] | undefined {
  const at = performance.now()
  if (!lastRead || at - lastRead.at > TABLE_KEPT_MS) lastRead = { at, points: servedMountPoints() }
  return lastRead.points
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path)
  } catch {
    return undefined
  }
}

/**
 * Whether a folder lies on a network or FUSE mount, or holds one. Undefined where the system does not tell.
 * Links are followed one part at a time, because `realpath` would itself touch the mount.
 */
export function touchesServedMount(folder: string): boolean | undefined {
  const points = currentMountPoints()
  if (!points?.length) return points && false
  const parts = folder.split('/')
  let reached = '/'
  for (let links = 0; parts.length > 0 && links < MAX_LINKS; ) {
    const next = join(reached, parts.shift() ?? '')
    if (points.some((point) => isWithin(next, point))) return true
    const target = linkTarget(next)
    if (target !== undefined) {
      links++
      parts.unshift(...resolve(reached, target).split('/'))
    }
    reached = target === undefined ? next : '/'
  }
  return points.some((point) => isWithin(point, reached))
}

/** Other disks and servers, and the folders for which macOS stops the reader to ask the user. */
const SLOW_ON_MACOS =
  /^\/(?:Volumes|Network|net|Users\/[^/]+\/(?:Desktop|Documents|Downloads|Library))(?:\/|$)/i

/** Whether a file can be read with no risk of a wait. Without a mount table, only the home's own disk counts. */
export function answersAtOnce(path: string): boolean {
  const isServed = touchesServedMount(path)
  if (isServed !== undefined) return !isServed
  return parse(path).root.toLowerCase() === parse(homedir()).root.toLowerCase() && !SLOW_ON_MACOS.test(path)
}
