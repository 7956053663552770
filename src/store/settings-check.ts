import type * as z from 'zod'
import { toDotPath } from 'zod/v4/core'
import { type Settings, settingsSchema } from './settings-schema.ts'

type Path = readonly PropertyKey[]
type Container = Record<PropertyKey, unknown>

export interface BadSetting {
  key: string
  detail: string
  /** It may be a secret, so it is never shown. */
  written: unknown
}

/** Holds a list entry's place, so that later entries are still found at their position in the file. */
const DROPPED = Symbol('dropped')

const HOOKS_OFF = { pendingCommand: false, liveAlerts: false, turnSummary: false }
const SIDECAR_OFF = { mode: 'free', asked: true }

/** For when the user's wishes cannot be read at all. */
export const cautiousSettings = (): Settings =>
  settingsSchema.parse({ codexSocket: false, hooks: HOOKS_OFF, sidecar: SIDECAR_OFF })

/** What stands in for a bad value where the default might do what the user meant to forbid. */
function cautiousValue(key: string, written: unknown): unknown {
  if (key === 'codexSocket' || key.startsWith('hooks.')) return false
  if (key === 'hooks') return HOOKS_OFF
  if (key === 'sidecar') return SIDECAR_OFF
  if (key === 'mutedProjects' && typeof written === 'string') return [written]
  return undefined
}

const isContainer = (value: unknown): value is Container => typeof value === 'object' && value !== null

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((value, part) => (isContainer(value) ? value[part] : undefined), root)

/**
 * A missing member, or one of a program's arguments, takes all that holds it along. So does any
 * mistake in `sidecar`, where a misspelt address must not leave the default endpoint in its place.
 */
function partToDrop(root: unknown, path: Path): Path {
  if (path[0] === 'onAlert' || path[0] === 'sidecar') return path.slice(0, 1)
  return valueAt(root, path) === undefined ? path.slice(0, -1) : path
}

function replace(root: unknown, path: Path, value: unknown): void {
  const parent = valueAt(root, path.slice(0, -1))
  const name = path.at(-1)
  if (name === undefined || !isContainer(parent)) return
  if (value !== undefined) parent[name] = value
  else if (Array.isArray(parent)) parent.splice(Number(name), 1, DROPPED)
  else delete parent[name]
}

function withoutDropped(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((entry) => entry !== DROPPED).map(withoutDropped)
  if (!isContainer(value)) return value
  return Object.fromEntries(Object.entries(value).map(([name, entry]) => [name, withoutDropped(entry)]))
}

function setAside(root: unknown, issue: z.core.$ZodIssue): BadSetting[] {
  const isUnknown = issue.code === 'unrecognized_keys'
  const paths = isUnknown ? issue.keys.map((name) => [...issue.path, name]) : [issue.path]
  return paths.map((path) => {
    const written = valueAt(root, path)
    const dropped = partToDrop(root, path)
    const standIn =
      isUnknown && dropped.length === path.length ? undefined : cautiousValue(toDotPath(dropped), written)
    replace(root, dropped, standIn)
    return {
      key: toDotPath(path),
      detail: isUnknown ? 'there is no such setting' : issue.message,
      written,
    }
  })
}

/** Keeps every good value in effect, and names each bad one. */
export function checkSettings(written: unknown): { settings: Settings; bad: BadSetting[] } {
  const rest = structuredClone(written)
  // Zod would first generate code for the schema, which pays only over many runs.
  const result = settingsSchema.safeParse(rest, { jitless: true })
  if (result.success) return { settings: result.data, bad: [] }
  const bad = result.error.issues.flatMap((issue) => setAside(rest, issue))
  // Setting a value aside can leave what held it incomplete, which is no second mistake of the user's.
  return { settings: checkSettings(withoutDropped(rest)).settings, bad: bad.filter(isFirstForItsKey) }
}

const isFirstForItsKey = ({ key }: BadSetting, i: number, all: BadSetting[]) =>
  all.findIndex((other) => other.key === key) === i
