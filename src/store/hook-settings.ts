import { readFileSync, type Stats, statSync } from 'node:fs'
import { join } from 'node:path'
import { version } from '../../package.json'
import { statOf } from '../util/stat.ts'
import { isRecord } from '../util/values.ts'
import { DEFAULT_FINDINGS, DEFAULT_HOOKS } from './hook-defaults.ts'
import type { BeckonPaths } from './paths.ts'
import type { Settings } from './settings-schema.ts'

export type HookSettings = Pick<Settings, 'hooks' | 'findings' | 'shellTools'>

const DEFAULTS: HookSettings = { hooks: DEFAULT_HOOKS, findings: DEFAULT_FINDINGS, shellTools: [] }

function readJson(file: string): unknown {
  try {
    return statOf(file)?.isFile() ? JSON.parse(readFileSync(file, 'utf8')) : undefined
  } catch {
    return undefined
  }
}

/** Undefined for settings that take the schema to understand. */
function plainSettings(written: unknown): HookSettings | undefined {
  if (!isRecord(written) || 'findings' in written || 'shellTools' in written) return undefined
  const { hooks = {} } = written
  const arePlain = isRecord(hooks) && Object.values(hooks).every((value) => typeof value === 'boolean')
  return arePlain ? { ...DEFAULTS, hooks: { ...DEFAULTS.hooks, ...hooks } } : undefined
}

/** The schema's answer is kept for as long as neither the file nor Beckon changes. */
async function checkedSettings({ config, data }: BeckonPaths, stats: Stats): Promise<HookSettings> {
  const copy = join(data, 'hook-settings.json')
  const stamp = [version, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join()
  const kept = readJson(copy)
  if (isRecord(kept) && kept.stamp === stamp) return kept.settings as HookSettings
  const [{ loadSettings }, { writeJsonFile }] = await Promise.all([
    import('./settings.ts'),
    import('./json-file.ts'),
  ])
  const { hooks, findings, shellTools } = loadSettings(config).settings
  const settings = { hooks, findings, shellTools }
  writeJsonFile(copy, { stamp, settings })
  return settings
}

/** What `loadSettings` would give, where possible without the schema library, which loads slower than a hook may. */
export async function loadHookSettings(paths: BeckonPaths): Promise<HookSettings> {
  const file = join(paths.config, 'settings.json')
  const stats = statSync(file, { throwIfNoEntry: false })
  return stats ? (plainSettings(readJson(file)) ?? checkedSettings(paths, stats)) : DEFAULTS
}
