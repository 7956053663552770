import { isDeepStrictEqual } from 'node:util'
import type { Problem } from '../engine/view/snapshot.ts'
import { messageOf } from '../util/errors.ts'
import { whileLocked } from './file-lock.ts'
import { badSettingProblem, readSettingsText, settingsFile } from './settings.ts'
import { type BadSetting, checkSettings } from './settings-check.ts'
import type { Settings } from './settings-schema.ts'
import { applyPatch, type ListEdit, parseObject } from './settings-text.ts'
import { BOM, refuseReadOnly, withoutBom } from './user-file.ts'
import { writeWhole } from './write-whole.ts'

type Patch<Value> = Value extends readonly (infer Entry)[]
  ? Value | ListEdit<Entry>
  : Value extends object
    ? { [Key in keyof Value]?: Patch<Value[Key]> | null }
    : Value

/** Objects are merged, a list is replaced or edited by a `ListEdit`, and `null` removes a key. */
export type SettingsPatch = Patch<Settings>

/** A mistyped entry of a list is still the same mistake after its neighbour has gone. */
const identityOf = ({ key, written }: BadSetting) => [key.replace(/\[.*/, ''), written]

/** The file's new text, or why it must stay as it is. */
function patchedText(path: string, patch: SettingsPatch): string | Problem {
  try {
    const raw = readSettingsText(path)
    const before = withoutBom(raw)
    const after = applyPatch(before, [], patch)
    const alreadyBad = checkSettings(parseObject(before)).bad.map(identityOf)
    const refused = checkSettings(parseObject(after)).bad.find(
      (bad) => !alreadyBad.some((old) => isDeepStrictEqual(old, identityOf(bad))),
    )
    if (refused) return badSettingProblem(path, refused)
    return raw.startsWith(BOM) ? BOM + after : after
  } catch (error) {
    return { code: 'settings-unreadable', path, detail: messageOf(error) }
  }
}

/** Changes only the given keys, and keeps comments and layout. Returns why it changed nothing, if so. */
export function updateSettings(configFolder: string, patch: SettingsPatch): Problem | undefined {
  const path = settingsFile(configFolder)
  try {
    refuseReadOnly(path)
    return whileLocked(path, () => {
      const patched = patchedText(path, patch)
      if (typeof patched !== 'string') return patched
      writeWhole(path, patched)
      return undefined
    })
  } catch (error) {
    return { code: 'cannot-save', path, detail: messageOf(error) }
  }
}
