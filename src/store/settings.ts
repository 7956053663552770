import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Problem } from '../engine/view/snapshot.ts'
import { codeOf, messageOf } from '../util/errors.ts'
import { writeTextFile } from './json-file.ts'
import { type BadSetting, cautiousSettings, checkSettings } from './settings-check.ts'
import type { Settings } from './settings-schema.ts'
import { applyPatch, parseObject } from './settings-text.ts'

const MAX_BYTES = 1024 * 1024
const BOM = '\uFEFF'

export interface LoadedSettings {
  settings: Settings
  problems: Problem[]
}

type Patch<Value> = Value extends readonly unknown[]
  ? Value
  : Value extends object
    ? { [Key in keyof Value]?: Patch<Value[Key]> | null }
    : Value

/** Objects are merged, lists are replaced, and `null` removes a key. */
export type SettingsPatch = Patch<Settings>

export const settingsFile = (configFolder: string): string => join(configFolder, 'settings.json')

function readText(file: string): string {
  try {
    const stats = statSync(file)
    if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('not a file of at most 1 MB')
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file))
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return ''
    throw error
  }
}

const withoutBom = (text: string) => (text.startsWith(BOM) ? text.slice(1) : text)

const toProblem = (path: string, { key, detail }: BadSetting): Problem => ({
  code: 'bad-setting',
  path,
  key,
  detail,
})

/** Never throws. While the file cannot be read or parsed, `lastGood` stays in effect. */
export function loadSettings(configFolder: string, lastGood?: Settings): LoadedSettings {
  const path = settingsFile(configFolder)
  try {
    const { settings, bad } = checkSettings(parseObject(withoutBom(readText(path))))
    return { settings, problems: bad.map((setting) => toProblem(path, setting)) }
  } catch (error) {
    return {
      settings: lastGood ?? cautiousSettings(),
      problems: [{ code: 'settings-unreadable', path, detail: messageOf(error) }],
    }
  }
}

/** Changes only the given keys, and keeps comments and layout. Returns why it changed nothing, if so. */
export function updateSettings(configFolder: string, patch: SettingsPatch): Problem | undefined {
  const path = settingsFile(configFolder)
  try {
    const raw = readText(path)
    const before = withoutBom(raw).trim() ? withoutBom(raw) : '{}\n'
    const after = applyPatch(before, [], patch)
    const alreadyBad = checkSettings(parseObject(before)).bad
    const refused = checkSettings(parseObject(after)).bad.find(
      (bad) => !alreadyBad.some((old) => isDeepStrictEqual(old, bad)),
    )
    if (refused) return toProblem(path, refused)
    return writeTextFile(path, raw.startsWith(BOM) ? BOM + after : after)
  } catch (error) {
    return { code: 'settings-unreadable', path, detail: messageOf(error) }
  }
}
