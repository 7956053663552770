import { appendFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { FileWatcher } from '../../src/monitor/file-watcher.ts'
import { scratchFolder } from '../support/scratch.ts'

function openFileWatcher() {
  const woken = new Set()
  const fileWatcher = new FileWatcher((path) => woken.add(path))
  onTestFinished(() => fileWatcher.watchOnly([]))
  /** A watch takes a moment to start, so the change is made until it is heard. */
  const hears = (path, change) => {
    woken.clear()
    return vi.waitFor(() => {
      change()
      expect(woken).toContain(path)
    }, 20_000)
  }
  return { fileWatcher, hears }
}

test('hears of a file in a folder being rewritten in place', async () => {
  const folder = scratchFolder()
  const file = join(folder, '42.json')
  writeFileSync(file, '')
  const { fileWatcher, hears } = openFileWatcher()
  await fileWatcher.watchOnly([{ path: folder, kind: 'folder' }])
  await hears(folder, () => writeFileSync(file, '{}'))
  expect(fileWatcher.problem).toBeUndefined()
})

test('hears of a log again after it has been replaced', async () => {
  const path = join(scratchFolder(), 'log')
  const { fileWatcher, hears } = openFileWatcher()
  for (const identity of [1, 2]) {
    writeFileSync(`${path}.tmp`, '')
    renameSync(`${path}.tmp`, path)
    await fileWatcher.watchOnly([{ path, kind: 'log', identity }])
    await hears(path, () => appendFileSync(path, '{}\n'))
  }
  expect(fileWatcher.problem).toBeUndefined()
})

test('hears of a folder again after it has been replaced', async () => {
  const path = join(scratchFolder(), 'sessions')
  const { fileWatcher, hears } = openFileWatcher()
  for (const name of ['first', 'second']) {
    mkdirSync(`${path}.new`)
    rmSync(path, { recursive: true, force: true })
    renameSync(`${path}.new`, path)
    await fileWatcher.watchOnly([{ path, kind: 'folder' }])
    // The removal wakes it too, so only a second change shows that the new folder is watched.
    for (const text of ['1', '2']) await hears(path, () => writeFileSync(join(path, name), text))
  }
})
