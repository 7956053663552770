import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { checkCall, mayNeedPowerShell } from '../../../src/engine/destructive/index.ts'
import { partOf, partOfTool } from './check.ts'

const labelled = ['commands', 'commands-more']
  .flatMap((name) => readFileSync(`test/fixtures/${name}.jsonl`, 'utf8').trim().split('\n'))
  .map((line) => JSON.parse(line))

test.each(labelled)('$family: $command', ({ command, shell, args, destructive }) => {
  const part = args
    ? partOfTool(shell, args)
    : partOf(command, { dialect: shell === 'pwsh' ? 'powershell' : 'bash' })
  expect(part !== undefined).toBe(destructive)
})

describe('the part that is shown', () => {
  test.each([
    ['npm test && sudo rm -rf "$OUT" && ls', 'sudo rm -rf "$OUT"'],
    ['ssh web "rm -rf /srv/x"', 'ssh web "rm -rf /srv/x"'],
    [`bash -c 'echo ${'x'.repeat(200)}; git push -f'`, 'git push -f'],
    ['psql <<SQL\nSELECT 1;\nDROP TABLE "a";\nSQL', 'DROP TABLE "a"'],
    ['python - <<PY\nimport shutil\nshutil.rmtree("a")\nPY', 'shutil.rmtree("a")'],
    ['echo 数据😀; rm -rf 数据', 'rm -rf 数据'],
    ['\uFEFFgit reset --hard\r\nls\r\n', 'git reset --hard'],
  ])('%j', (text, part) => expect(partOf(text)).toBe(part))

  test('in PowerShell', () => {
    expect(partOf('echo 数据😀; ri -r 数据; dir', { dialect: 'powershell' })).toBe('ri -r 数据')
  })
})

test('a Windows workspace is kept from the temp folder that holds it, but does not claim one that it holds', () => {
  const text = 'rm -Recurse $env:TEMP\\SHOP'
  const dialect = 'powershell'
  expect(partOf(text, { dialect, workspace: 'C:\\Users\\ada\\AppData\\Local\\Temp\\shop' })).toBe(text)
  expect(partOf(text, { dialect, workspace: 'C:\\Users\\ada' })).toBeUndefined()
})

test('PowerShell is not judged without its parser, and bash around it still is', () => {
  const check = (text, dialect) => checkCall({ commands: [{ text, dialect }] }, {})
  expect(check('rm a -Recurse', 'powershell')).toEqual({ unchecked: 'no-parser' })
  expect(check('grep -r powershell docs', 'bash')).toEqual({})
  expect(check('pwsh -c dir; rm -r a', 'bash')).toEqual({ part: 'rm -r a' })
})

test.each([
  ['dir', 'powershell', true],
  ['PowerShell.exe -c dir', 'bash', true],
  ['rm -rf a', 'bash', false],
])('mayNeedPowerShell(%j in %s)', (text, dialect, needed) => {
  expect(mayNeedPowerShell({ commands: [{ text, dialect }] })).toBe(needed)
})
