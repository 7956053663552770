import { join } from 'node:path'
import type { Problem } from '../engine/view/snapshot.ts'
import { messageOf } from '../util/errors.ts'
import { type BadSetting, cautiousSettings, checkSettings } from './settings-check.ts'
import type { Settings } from './settings-schema.ts'
import { parseObject } from './settings-text.ts'
import { readUserFile, withoutBom } from './user-file.ts'

const MAX_MEGABYTES = 1

export interface LoadedSettings {
  settings: Settings
  problems: Problem[]
}

export const settingsFile = (configFolder: string): string => join(configFolder, 'settings.json')

export const readSettingsText = (path: string): string => readUserFile(path, MAX_MEGABYTES) ?? ''

export const badSettingProblem = (path: string, { key, detail }: BadSetting): Problem => ({
  code: 'bad-setting',
  path,
  key,
  detail,
})

/** Never throws. While the file cannot be read or parsed, `lastGood` stays in effect. */
export function loadSettings(configFolder: string, lastGood?: Settings): LoadedSettings {
  const path = settingsFile(configFolder)
  try {
    const { settings, bad } = checkSettings(parseObject(withoutBom(readSettingsText(path))))
    return { settings, problems: bad.map((setting) => badSettingProblem(path, setting)) }
  } catch (error) {
    return {
      settings: lastGood ?? cautiousSettings(),
      problems: [{ code: 'settings-unreadable', path, detail: messageOf(error) }],
    }
  }
}
