import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser'
import type { Problem } from '../engine/snapshot.ts'
import { codeOf, messageOf, watchSmallFile, writeTextFile } from './json-file.ts'
import { cautiousSettings, checkSettings, valueAt } from './settings-check.ts'
import type { Settings } from './settings-schema.ts'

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

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function parseObject(text: string): object {
  const errors: ParseError[] = []
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  const [first] = errors
  if (first) {
    const line = text.slice(0, first.offset).split(/\r\n?|\n/).length
    const fault = printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&')
    throw new Error(`line ${line}: ${fault.toLowerCase()}`)
  }
  if (value === undefined) return {}
  if (!isObject(value)) throw new Error('line 1: expected an object, in { and }')
  return value
}

/** Never throws. While the file cannot be read or parsed, `lastGood` stays in effect. */
export function loadSettings(configFolder: string, lastGood?: Settings): LoadedSettings {
  const path = settingsFile(configFolder)
  try {
    const { settings, bad } = checkSettings(parseObject(withoutBom(readText(path))))
    return { settings, problems: bad.map((setting) => ({ code: 'bad-setting', path, ...setting })) }
  } catch (error) {
    return {
      settings: lastGood ?? cautiousSettings(),
      problems: [{ code: 'settings-unreadable', path, detail: messageOf(error) }],
    }
  }
}

function setValue(text: string, path: string[], value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length }
  const edited = applyEdits(text, modify(text, path, value, { formattingOptions }))
  // The editor changes the first of two equal keys, and the parser believes the last.
  if (!isDeepStrictEqual(valueAt(parseObject(edited), path), value)) {
    throw new Error(`${path.join('.')} is written twice`)
  }
  return edited
}

function applyPatch(text: string, path: string[], patch: unknown): string {
  const current = valueAt(parseObject(text), path)
  if (patch === undefined || (patch === null && current === undefined)) return text
  if (!isObject(patch)) return setValue(text, path, patch ?? undefined)
  return Object.entries(patch).reduce(
    (edited, [key, value]) => applyPatch(edited, [...path, key], value),
    isObject(current) ? text : setValue(text, path, {}),
  )
}

/** Changes only the given keys, and keeps comments and layout. Returns why it changed nothing, if so. */
export function updateSettings(configFolder: string, patch: SettingsPatch): Problem | undefined {
  const path = settingsFile(configFolder)
  try {
    const raw = readText(path)
    const before = withoutBom(raw).trim() ? withoutBom(raw) : '{}\n'
    const after = applyPatch(before, [], patch)
    const alreadyBad = new Set(checkSettings(parseObject(before)).bad.map(({ key }) => key))
    const refused = checkSettings(parseObject(after)).bad.find(({ key }) => !alreadyBad.has(key))
    if (refused) return { code: 'bad-setting', path, ...refused }
    return writeTextFile(path, raw.startsWith(BOM) ? BOM + after : after)
  } catch (error) {
    return { code: 'cannot-save', path, detail: messageOf(error) }
  }
}

/** Calls back when the file may have been edited. Returns a function that stops. */
export const watchSettings = (configFolder: string, onEdit: () => void): (() => void) =>
  watchSmallFile(settingsFile(configFolder), onEdit)
