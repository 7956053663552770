import { join } from 'node:path'
import * as z from 'zod'
import type { Problem, WatchedFolder } from '../engine/view/snapshot.ts'
import { readJsonFile, writeJsonFile } from './json-file.ts'

const fileIn = (dataFolder: string) => join(dataFolder, 'first-watched.json')
const firstWatchedSchema = z.object({ since: z.record(z.string(), z.number()) })

export const placeOfFolder = ({ agent, path }: Pick<WatchedFolder, 'agent' | 'path'>): string =>
  `${agent} ${path}`

/** By place, as any Beckon process has stored them. */
export const readFirstWatched = (dataFolder: string): Map<string, number> =>
  new Map(Object.entries(readJsonFile(fileIn(dataFolder), firstWatchedSchema)?.since ?? {}))

/** When Beckon first watched each agent folder and each remote. What ended there before that is history. */
export class FirstWatched {
  readonly #dataFolder: string
  readonly #since = new Map<string, number>()
  #isSaved = true

  constructor(dataFolder: string) {
    this.#dataFolder = dataFolder
  }

  timeOf(place: string): number | undefined {
    return this.#since.get(place)
  }

  /** Notes `now` for each place that no Beckon process has watched before. Tells whether `save` is due. */
  add(places: readonly string[], now: number): boolean {
    const unknown = places.filter((place) => !this.#since.has(place))
    if (unknown.length === 0) return false
    const stored = readFirstWatched(this.#dataFolder)
    for (const place of unknown) {
      // A stored time in the future is from before the clock was set back.
      const since = Math.min(stored.get(place) ?? now, now)
      this.#since.set(place, since)
      if (since !== stored.get(place)) this.#isSaved = false
    }
    return !this.#isSaved
  }

  save(): Problem | undefined {
    if (this.#isSaved) return undefined
    const problem = writeJsonFile(fileIn(this.#dataFolder), {
      since: Object.fromEntries([...readFirstWatched(this.#dataFolder), ...this.#since]),
    })
    this.#isSaved = !problem
    return problem
  }
}
