import type { Layout } from '../../sessions/stores/files/layout.ts'

export const NEWEST_FORMAT = 4

const LOG_NAME = /^session(?:\.v([1-9]\d*))?\.jsonl(\.zstd)?$/

/** `sessions/<project>/<session>/session.vN.jsonl.zstd`. A migration leaves the older format's file behind. */
export const dshLayout: Layout = {
  folder: 'sessions',
  classifyFolder(parts) {
    if (parts[0] === '.segments' || parts.length > 2) return undefined
    return parts.length === 1 ? 'shared' : 'private'
  },
  classifyFile(parts) {
    const match = parts.length === 3 ? LOG_NAME.exec(parts[2] ?? '') : null
    // Beside a compressed log, a plain one of the same format is a copy that someone unpacked.
    return match ? { name: 'session', generation: 2 * Number(match[1] ?? 0) + (match[2] ? 1 : 0) } : undefined
  },
  currentLogNames: [`session.v${NEWEST_FORMAT}.jsonl.zstd`, `session.v${NEWEST_FORMAT}.jsonl`],
  isOutdated: (fileName) => Number(LOG_NAME.exec(fileName)?.[1] ?? 0) < NEWEST_FORMAT,
}
