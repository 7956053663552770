import { execFileSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bytecodeFileOf } from '../../src/cli/precompiled.ts'
import { beckon } from '../support/cli.ts'
import { recordedHome } from '../support/dsh-log.ts'
import { scratchFolder } from '../support/scratch.ts'

const bundlesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.cjs') && name !== 'preload.cjs')
    .map((name) => join(folder, name))

test('a plain Node accepts the bytecode of every bundle', () => {
  const files = bundlesIn('dist').map((bundle) => [bundle, bytecodeFileOf(bundle)])
  const script = `${JSON.stringify(files)}.map(([bundle, bytecode]) =>
    new vm.Script(fs.readFileSync(bundle, 'utf8'), { cachedData: fs.readFileSync(bytecode) }).cachedDataRejected).join()`
  const rejected = execFileSync(process.execPath, ['-p', script], { encoding: 'utf8' })
  expect(new Set(rejected.trim().split(','))).toEqual(new Set(['false']))
})

test.each([
  ['missing, as under another Node', (file) => rmSync(file)],
  ['cut short', (file) => writeFileSync(file, readFileSync(file).subarray(0, 1000))],
])('a command gives the same with bytecode that is %s', async (_, spoil) => {
  const copy = scratchFolder()
  for (const name of ['dist', 'package.json']) cpSync(name, join(copy, name), { recursive: true })
  for (const bundle of bundlesIn(join(copy, 'dist'))) spoil(bytecodeFileOf(bundle))
  const args = ['replay', '--json', recordedHome('dsh/approval-force-push-approved')]
  const printed = execFileSync(process.execPath, [join(copy, 'dist/cli.js'), ...args], { encoding: 'utf8' })
  expect(printed).toContain('"destructive"')
  expect(printed).toBe((await beckon(args)).stdout)
})

test('the parser of Codex scripts, which is a bundle of its own, loads when a command needs it', async () => {
  const { stdout } = await beckon(['replay', '--json', recordedHome('codex/approved-force-push-running')])
  expect(stdout).toContain('git push --force')
})
