import { z } from 'zod'
import { type Settings, settingsSchema } from './settings-schema.ts'

type Path = readonly PropertyKey[]
type Container = Record<PropertyKey, unknown>

export interface BadSetting {
  key: string
  detail: string
}

const HOOKS_OFF = { pendingCommand: false, liveAlerts: false, turnSummary: false }

/** For when the user's wishes cannot be read at all. */
export const cautiousSettings = (): Settings => settingsSchema.parse({ codexSocket: false, hooks: HOOKS_OFF })

/** What stands in for a bad value where the default might do what the user meant to forbid. */
function cautiousValue(key: string, written: unknown): unknown {
  if (key === 'codexSocket' || key.startsWith('hooks.')) return false
  if (key === 'hooks') return HOOKS_OFF
  if (key === 'mutedProjects' && typeof written === 'string') return [written]
  return undefined
}

const isContainer = (value: unknown): value is Container => typeof value === 'object' && value !== null

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((value, part) => (isContainer(value) ? value[part] : undefined), root)

/** A missing member, or one of a program's arguments, takes all that holds it along. */
function partToDrop(root: unknown, path: Path): Path {
  if (path[0] === 'onAlert') return path.slice(0, 1)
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

/** Holds a list entry's place, so that later entries are still named by their position in the file. */
const DROPPED = Symbol('dropped')

function withoutDropped(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((entry) => entry !== DROPPED).map(withoutDropped)
  if (!isContainer(value)) return value
  return Object.fromEntries(Object.entries(value).map(([name, entry]) => [name, withoutDropped(entry)]))
}

function setAside(root: unknown, issue: z.core.$ZodIssue): BadSetting[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((name) => {
      const path = [...issue.path, name]
      replace(root, path, undefined)
      return { key: z.core.toDotPath(path), detail: 'there is no such setting' }
    })
  }
  const dropped = partToDrop(root, issue.path)
  replace(root, dropped, cautiousValue(z.core.toDotPath(dropped), valueAt(root, dropped)))
  return [{ key: z.core.toDotPath(issue.path), detail: issue.message }]
}

/** Keeps every good value in effect, and names each bad one once. */
export function checkSettings(written: object): { settings: Settings; bad: BadSetting[] } {
  const bad = new Map<string, BadSetting>()
  // Setting a value aside can leave what held it incomplete, so it takes a few rounds.
  for (let rest: unknown = structuredClone(written); ; rest = withoutDropped(rest)) {
    const result = settingsSchema.safeParse(rest)
    if (result.success) return { settings: result.data, bad: [...bad.values()] }
    for (const found of result.error.issues.flatMap((issue) => setAside(rest, issue))) {
      if (!bad.has(found.key)) bad.set(found.key, found)
    }
  }
}
