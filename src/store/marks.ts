import { join } from 'node:path'
import * as z from 'zod'
import { HOUR } from '../engine/time.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { readJsonFile, versionOf, writeJsonFile } from './json-file.ts'

const KEPT_FOR = 7 * 24 * HOUR
const KEPT_PER_KIND = 500

/** From an episode's id to when it was marked. */
const times = z.record(z.string(), z.number()).default({})
const marksSchema = z.object({ seen: times, dismissed: times, died: times, exited: times })

type Stored = z.output<typeof marksSchema>
export type MarkKind = keyof Stored

function newest(marks: Record<string, number>, now: number): Record<string, number> {
  const recent = Object.entries(marks).filter(([, at]) => now - at < KEPT_FOR)
  return Object.fromEntries(recent.sort(([, a], [, b]) => b - a).slice(0, KEPT_PER_KIND))
}

/** What the user has seen or dismissed, and which deaths and exits were witnessed, shared by all Beckon processes. */
export class Marks {
  problem?: Problem
  #stored = marksSchema.parse({})
  #version?: string
  readonly #file?: string

  /** With no folder they are this process's alone. */
  constructor(dataFolder: string | undefined) {
    this.#file = dataFolder && join(dataFolder, 'marks.json')
  }

  timeOf(kind: MarkKind, episode: string | undefined): number | undefined {
    return episode === undefined ? undefined : this.#stored[kind][episode]
  }

  /** Takes in what other processes have marked, and tells whether the file had changed. */
  reload(now: number): boolean {
    const version = this.#file && versionOf(this.#file)
    if (!this.#file || version === this.#version) return false
    this.#version = version
    const theirs = readJsonFile(this.#file, marksSchema)
    for (const kind of marksSchema.keyof().options) {
      this.#stored[kind] = newest({ ...theirs?.[kind], ...this.#stored[kind] }, now)
    }
    return true
  }

  /** Tells whether any of them was new. */
  add(kind: MarkKind, episodes: readonly string[], now: number): boolean {
    const added = episodes.filter((episode) => this.timeOf(kind, episode) === undefined)
    if (added.length === 0) return false
    this.reload(now)
    const marks = Object.fromEntries(added.map((episode) => [episode, now]))
    this.#stored[kind] = newest({ ...marks, ...this.#stored[kind] }, now)
    if (this.#file) this.problem = writeJsonFile(this.#file, this.#stored)
    return true
  }

  /** Tries a save that has failed once more. */
  saveAgain(now: number): void {
    if (!this.#file || !this.problem) return
    this.reload(now)
    this.problem = writeJsonFile(this.#file, this.#stored)
  }
}
