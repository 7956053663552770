import { type BigIntStats, closeSync, openSync, read, statSync } from 'node:fs'
import { readdir, readlink, stat } from 'node:fs/promises'
import { promisify } from 'node:util'
import { FREE, type Lock, type LockWatch, UNKNOWN } from './watch.ts'

/** A line of /proc/locks, after its number. Those who only wait have an arrow there, and do not match. */
const FLOCK = /: FLOCK +\S+ +WRITE +(\d+) ([\da-f]+):([\da-f]+):(\d+) /g

const PAGE_BYTES = 4096
const readPage = promisify(read)

interface Flock {
  key: string
  pid: number
  device: bigint
  inode: bigint
}

interface OpenFile {
  path: string
  device: bigint
}

export function linuxLocks(proc = '/proc'): LockWatch {
  /** What each lock was found to be on. Its holder's descriptors are searched only once. */
  const searched = new Map<string, Promise<OpenFile[] | undefined>>()
  let lastRead: { at: number; flocks: Flock[] | undefined; usedBy: string } | undefined

  async function readTable(): Promise<Flock[] | undefined> {
    const text = await readLockTable(`${proc}/locks`).catch(() => undefined)
    return text === undefined ? undefined : [...text.matchAll(FLOCK)].map(toFlock)
  }

  /** `check` and `heldFiles` share one reading when they are called for the same moment. */
  async function currentFlocks(now: number, user: string): Promise<Flock[] | undefined> {
    const before = lastRead
    if (before?.at === now && before.usedBy !== user) return before.flocks
    let flocks = await readTable()
    const isListed = (key: string) => flocks?.some((flock) => flock.key === key)
    // The kernel hands the table out in pages, and skips a line if a lock goes between two of them.
    if (flocks && before?.flocks?.some(({ key }) => !isListed(key))) {
      flocks = [...flocks, ...((await readTable()) ?? []).filter(({ key }) => !isListed(key))]
    }
    for (const key of searched.keys()) if (!isListed(key)) searched.delete(key)
    lastRead = { at: now, flocks, usedBy: user }
    return flocks
  }

  function filesUnder(flock: Flock): Promise<OpenFile[] | undefined> {
    const files = searched.get(flock.key) ?? findOpenFiles(`${proc}/${flock.pid}/fd`, flock.inode)
    searched.set(flock.key, files)
    return files
  }

  async function lockOn({ dev, ino }: BigIntStats, flocks: Flock[]): Promise<Lock> {
    const sameInode = flocks.filter(({ inode }) => inode === ino)
    const exact = sameInode.find(({ device }) => device === dev)
    if (exact) return { state: 'held', pid: exact.pid }
    // On btrfs and overlayfs the table names another device than stat does. The holder's descriptors settle it.
    let lock = FREE
    for (const flock of sameInode) {
      const files = await filesUnder(flock)
      if (files?.some(({ device }) => device === dev)) return { state: 'held', pid: flock.pid }
      if (!files) lock = UNKNOWN
    }
    return lock
  }

  return {
    table: { path: `${proc}/locks`, parts: FLOCK },
    async check(files, now) {
      const locks = new Map<string, Lock>()
      const flocks = files.length > 0 ? await currentFlocks(now, 'check') : []
      for (const file of files) {
        try {
          const stats = statSync(file, { bigint: true, throwIfNoEntry: false })
          locks.set(file, stats ? (flocks ? await lockOn(stats, flocks) : UNKNOWN) : FREE)
        } catch {
          locks.set(file, UNKNOWN)
        }
      }
      return locks
    },
    recheck() {},
    async heldFiles(now) {
      const found = await Promise.all(((await currentFlocks(now, 'heldFiles')) ?? []).map(filesUnder))
      return [...new Set(found.flatMap((files) => files ?? []).map(({ path }) => path))]
    },
  }
}

/** The kernel can keep a reader waiting, so the reads go to the thread pool. Only they do: each trip costs CPU. */
async function readLockTable(file: string): Promise<string> {
  const descriptor = openSync(file, 'r')
  const page = Buffer.allocUnsafe(PAGE_BYTES)
  let text = ''
  try {
    for (;;) {
      const { bytesRead } = await readPage(descriptor, page, 0, PAGE_BYTES, null)
      text += page.toString('latin1', 0, bytesRead)
      // The kernel adds entries until the page is full, so one that is mostly empty is the last.
      if (bytesRead < PAGE_BYTES / 4) return text
    }
  } finally {
    closeSync(descriptor)
  }
}

function toFlock([, pid, majorHex, minorHex, inode = '']: RegExpExecArray): Flock {
  const [major, minor] = [BigInt(`0x${majorHex}`), BigInt(`0x${minorHex}`)]
  // As makedev(3) packs them.
  const device = ((major & 0xfffn) << 8n) | (minor & 0xffn) | ((minor >> 8n) << 20n)
  return { key: `${pid} ${device} ${inode}`, pid: Number(pid), device, inode: BigInt(inode) }
}

/** The lock files with this inode number that a process has open. Undefined if its descriptors are not ours to see. */
async function findOpenFiles(descriptors: string, inode: bigint): Promise<OpenFile[] | undefined> {
  const names = await readdir(descriptors).catch(() => undefined)
  if (!names) return undefined
  const files = await Promise.all(
    names.map(async (name): Promise<OpenFile[]> => {
      try {
        const path = await readlink(`${descriptors}/${name}`)
        // The holder may be any program, with files open on a mount that no longer answers.
        if (!path.endsWith('.lock')) return []
        const { dev, ino } = await stat(`${descriptors}/${name}`, { bigint: true })
        return ino === inode ? [{ path, device: dev }] : []
      } catch {
        return []
      }
    }),
  )
  return files.flat()
}
