// A folder has several names when a link leads to it. They are looked up in the background, because the folder may
// lie on a mount that has stopped answering, and no alarm may wait for that.
import { readdir, realpath } from 'node:fs/promises'
import { dirname, isAbsolute, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { RecentMap } from '../../util/recent-map.ts'

const PATIENCE_MS = 100
const FRESH_MS = 30_000

interface Lookup {
  realNames: string[]
  /** Undefined while the file system has not answered. */
  answeredAt?: number
  /** Set while a first lookup is still worth waiting for. */
  wait?: Promise<void>
}

const lookups = new RecentMap<string, Lookup>(1000)

/** For `/srv/clients/*`, follows a link at `/srv/clients`, and the links that lie directly in that folder. */
async function findRealNames(path: string): Promise<string[]> {
  const wildcardAt = path.search(/[*?]/)
  if (wildcardAt < 0) return [await realpath(path)]
  const folder = dirname(path.slice(0, wildcardAt + 1))
  const rest = path.slice(folder.length)
  const inEachChild = /^[\\/]\*(?=$|[\\/])(.*)/.exec(rest)?.[1]
  const children = inEachChild === undefined ? [] : await readdir(folder, { withFileTypes: true })
  const targets = children
    .filter((child) => child.isSymbolicLink())
    .map(({ name }) =>
      realpath(join(folder, name)).then(
        (real) => real + inEachChild,
        () => [],
      ),
    )
  return [join(await realpath(folder), rest), ...(await Promise.all(targets)).flat()]
}

function lookUp(path: string): Lookup {
  const earlier = lookups.get(path)
  const isFresh = earlier?.answeredAt === undefined || performance.now() - earlier.answeredAt < FRESH_MS
  if (earlier && isFresh) return earlier
  const lookup: Lookup = { realNames: earlier?.realNames ?? [] }
  lookups.set(path, lookup)
  const answer = findRealNames(path)
    .catch(() => [])
    .then((realNames) => Object.assign(lookup, { realNames, answeredAt: performance.now() }))
  if (earlier) return lookup
  lookup.wait = Promise.race([answer, sleep(PATIENCE_MS)]).then(() => {
    lookup.wait = undefined
  })
  return lookup
}

/** The path itself, and what `followLinks` has found that it leads to. */
export const namesOf = (path: string): string[] => [path, ...(lookups.get(path)?.realNames ?? [])]

/** Returns a promise, which takes at most 100 ms, while a path is being looked up for the first time. */
export function followLinks(paths: readonly string[]): Promise<unknown> | undefined {
  const waits = paths.filter(isAbsolute).flatMap((path) => lookUp(path).wait ?? [])
  return waits.length > 0 ? Promise.all(waits) : undefined
}
