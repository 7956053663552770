import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { ownBundle } from '../../src/os/bundle.ts'
import { APP_ID } from '../../src/os/identity.ts'
import { scratchFolder } from '../support/scratch.ts'

/** A stock bundle, and stand-ins for macOS's tools of which only the copy does anything. */
function mac() {
  const contents = join(scratchFolder(), 'Electron.app/Contents')
  for (const folder of ['MacOS', 'Resources']) mkdirSync(join(contents, folder), { recursive: true })
  const electron = join(contents, 'MacOS/Electron')
  writeFileSync(electron, 'binary')
  const calls = []
  const run = async (program, args) => {
    calls.push([basename(program), ...args].join(' '))
    if (program.endsWith('ditto')) cpSync(args.at(-2), args.at(-1), { recursive: true })
  }
  return {
    source: { electron, appFolder: resolve('.'), version: '1.0.0' },
    data: scratchFolder(),
    calls,
    run,
  }
}

it('makes a bundle with our own id that starts Beckon by itself, and signs and registers it last', async () => {
  const { source, data, calls, run } = mac()
  const program = await ownBundle(source, data, run)
  expect(program).toBe(join(data, 'Beckon.app/Contents/MacOS/Electron'))
  expect(readFileSync(join(program, '../../Resources/app/main.mjs'), 'utf8')).toContain(
    pathToFileURL('dist/main.js').href,
  )
  expect(calls).toContainEqual(
    expect.stringContaining(`plutil -replace CFBundleIdentifier -string ${APP_ID}`),
  )
  expect(calls.at(-2)).toMatch(/^codesign --force --deep --sign - /)
  expect(calls.at(-1)).toBe(`lsregister -f ${join(data, 'Beckon.app')}`)
})

it('keeps the bundle until Beckon changes', async () => {
  const { source, data, calls, run } = mac()
  const copies = () => calls.filter((call) => call.startsWith('ditto')).length
  await ownBundle(source, data, run)
  await ownBundle(source, data, run)
  expect(copies()).toBe(1)
  expect(existsSync(await ownBundle({ ...source, version: '1.0.1' }, data, run))).toBe(true)
  expect(copies()).toBe(2)
})

it('leaves nothing behind when signing fails', async () => {
  const { source, data, run } = mac()
  const failing = (program, args) =>
    program.endsWith('codesign') ? Promise.reject(new Error('refused')) : run(program, args)
  await expect(ownBundle(source, data, failing)).rejects.toThrow('refused')
  expect(readdirSync(data)).toEqual([])
})

it('has the same id and permission texts as the installers', async () => {
  const { source, data, calls, run } = mac()
  await ownBundle(source, data, run)
  const installers = parse(readFileSync('electron-builder.yml', 'utf8'))
  expect(installers.appId).toBe(APP_ID)
  for (const key of ['NSAppleEventsUsageDescription', 'NSLocalNetworkUsageDescription']) {
    expect(calls.join('\n')).toContain(`${key} -string ${installers.mac.extendInfo[key]} `)
  }
})
