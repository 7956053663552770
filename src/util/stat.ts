import { type Stats, statSync } from 'node:fs'

/** Undefined for a path that is missing or cannot be looked at. Whoever goes on to read it reports why. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}
