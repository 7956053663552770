import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { loadSettings, settingsFile } from '../../src/store/settings.ts'
import { scratchFolder } from '../support/scratch.ts'

/** One file for each set of keys that has been stored. They are never edited. */
const RELEASED = join(import.meta.dirname, '../fixtures/settings')

test.each(readdirSync(RELEASED))('the settings in %s open whole', (name) => {
  const folder = scratchFolder()
  cpSync(join(RELEASED, name), settingsFile(folder))
  const stored = JSON.parse(readFileSync(settingsFile(folder), 'utf8'))
  expect(loadSettings(folder)).toMatchObject({ settings: stored, problems: [] })
})
