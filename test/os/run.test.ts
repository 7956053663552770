import { expect, it } from 'vitest'
import { runProgram } from '../../src/os/run.ts'

const node = (script, options, ...args) => runProgram(process.execPath, ['-e', script, ...args], options)

it('passes arguments and variables on as they are', async () => {
  const script = 'process.stdout.write(process.argv[1] + process.env.EXTRA)'
  expect(await node(script, { env: { EXTRA: 'é' } }, '$(id); "')).toBe('$(id); "é')
})

it('gives undefined for a program that is missing, fails or cannot be started', async () => {
  expect(await runProgram('beckon-no-such-program', [])).toBeUndefined()
  expect(await node('process.exit(1)')).toBeUndefined()
  expect(await runProgram('no\0name', [])).toBeUndefined()
})

it('takes exit code 1 for an empty answer only if the program did not complain', async () => {
  expect(await node('process.exit(1)', { oneMeansNone: true })).toBe('')
  expect(await node('throw 1', { oneMeansNone: true })).toBeUndefined()
})
