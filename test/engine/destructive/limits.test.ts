import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { destructivePart } from '../../../src/engine/destructive/search.ts'
import { partOf, powershell } from './check.ts'

const MEGABYTE = 1 << 20
const RUNS = { seed: 7, numRuns: 400 }

/** Below the public function, whose safety net would hide a throw. */
const search = (text, language) =>
  destructivePart({ language, text, scope: { variables: new Map() } }, powershell)

describe('a huge command', () => {
  const data = "it's (data; rm -rf x\n".repeat(MEGABYTE / 20)

  test.each([
    ['a here-document', `cat > a <<'EOF'\n${data}EOF\n`, 'bash'],
    ['a string', `echo "${data}" > a\n`, 'bash'],
    ['a here-string', `@'\n${data}'@ | Set-Content a\n`, 'powershell'],
  ])('is read past %s', (_, text, dialect) => {
    expect(partOf(`${text}git push -f`, { dialect })).toBe('git push -f')
    expect(partOf(`${text}git push`, { dialect })).toBeUndefined()
  })

  test.each(['bash', 'powershell'])('is judged by its start in %s', (dialect) => {
    expect(partOf(`git push -f\n${'echo a\n'.repeat(MEGABYTE / 7)}`, { dialect })).toBe('git push -f')
  })

  test.each(['bash', 'powershell'])('is not judged by half a statement in %s', (dialect) => {
    expect(partOf(`git clean -f ${'a '.repeat(MEGABYTE / 2)} -n`, { dialect })).toBeUndefined()
  })

  test.each(['$(', '(', '{ ', '"$(', '${a:-', '<<A ', 'sudo ', 'eval ', 'a=$a$a$a.;', 'f(){ f;f;};f;', '\0'])(
    'made of %j ends without a verdict',
    (unit) => {
      for (const dialect of ['bash', 'powershell'])
        expect(partOf(unit.repeat(MEGABYTE / unit.length), { dialect })).toBeUndefined()
    },
  )

  test('leaves the PowerShell parser fit for the next one', () => {
    partOf('(1 + '.repeat(5000), { dialect: 'powershell' })
    expect(partOf('ri a -r', { dialect: 'powershell' })).toBe('ri a -r')
  })
})

test('a long script of ordinary commands is read to its end', () => {
  expect(partOf(`${'cp -r "$SRC/a" b && echo done\n'.repeat(300)}rm -r b`)).toBe('rm -r b')
  expect(partOf(`${'Copy-Item "$src\\a" b -Force\n'.repeat(150)}ri -r b`, { dialect: 'powershell' })).toBe(
    'ri -r b',
  )
})

describe('random input', () => {
  const syntax = [...' \n;|&(){}[]<>"\'`$\\#=*,@%-', '$(', '<<E', '\nE\n', ' -- ', '\u{FDD0}', '\u{FDD1}']
  const programs =
    'sudo xargs find ssh eval sh cmd pwsh python perl psql git docker cd for if -c -e /c'.split(' ')
  const soup = (words) =>
    fc
      .array(fc.constantFrom(...syntax, ...words.map((word) => ` ${word} `)), { maxLength: 40, size: 'max' })
      .map((pieces) => pieces.join(''))
  const alarming = soup([...programs, 'rm -rf x', 'git reset --hard', 'DROP TABLE a'])

  test.each(['bash', 'powershell', 'cmd', 'python', 'perl'])(
    'with no destructive word is harmless in %s',
    (language) => {
      fc.assert(
        fc.property(
          fc.oneof(soup(programs), fc.string({ unit: 'binary' })),
          (text) => search(text, language) === undefined,
        ),
        RUNS,
      )
    },
  )

  test.each([
    ['bash', (text) => `echo '${text.replaceAll("'", "'\\''")}'`],
    ['bash', (text) => `git commit -m "${text.replace(/["$`\\]/g, '\\$&')}"`],
    ['bash', (text) => `cat > a <<'END'\n${text}\nEND`],
    ['powershell', (text) => `Write-Host '${text.replaceAll("'", "''")}'`],
    ['powershell', (text) => `$a = "${text.replace(/["$`]/g, '`$&')}"`],
  ])('is harmless once quoted in %s, and hides nothing after it (%#)', (language, quote) => {
    fc.assert(
      fc.property(
        alarming,
        (text) => search(`${quote(text)}\ngit stash clear`, language) === 'git stash clear',
      ),
      RUNS,
    )
  })
})
