import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { Search } from '../../../src/engine/destructive/search.ts'
import { partOf, powershell, resultOf } from './check.ts'

const MEGABYTE = 1 << 20
const TOO_LONG = { unchecked: 'too-long' }
const RUNS = { seed: 7, numRuns: 400 }

/** Below the public function, whose safety net would hide a throw. */
function search(text, language) {
  const searching = new Search(powershell)
  searching.meet({ language, text, scope: { variables: new Map() } }, '')
  return searching.result.part
}

describe('a huge command', () => {
  const data = "it's (data; rm -rf x\n".repeat(MEGABYTE / 20)

  test.each([
    ['a here-document', `cat > a <<'EOF'\n${data}EOF\n`, 'bash'],
    ['a string', `echo "${data}" > a\n`, 'bash'],
    ['a here-string', `@'\n${data}'@ | Set-Content a\n`, 'powershell'],
  ])('is read past %s', (_, text, dialect) => {
    expect(partOf(`${text}git push -f`, { dialect })).toBe('git push -f')
    expect(resultOf(`${text}git push`, { dialect })).toEqual({})
  })

  test.each(['bash', 'powershell'])('is judged by its start in %s', (dialect) => {
    expect(partOf(`git push -f\n${'echo a\n'.repeat(MEGABYTE / 7)}`, { dialect })).toBe('git push -f')
  })

  test.each(['bash', 'powershell'])('is not judged by half a statement in %s', (dialect) => {
    expect(resultOf(`git clean -f ${'a '.repeat(MEGABYTE / 2)} -n`, { dialect })).toEqual(TOO_LONG)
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

const list = (count, item, separator = ' ') =>
  Array.from({ length: count }, (_, i) => item(i)).join(separator)
const loop = (name, count, body) => `for ${name} in ${list(count, (i) => `n${i}`)}; do ${body}; done`
const temporary = (count, separator = ' ') => list(count, (i) => `/tmp/t${i}`, separator)

test.each([
  ['two nested loops', `${loop('a', 20, loop('b', 20, 'cp "$a" "$b"'))}; git push -f`],
  ['loops too long to follow', `${loop('a', 99, loop('b', 99, loop('c', 99, 'cp $a $b $c')))}; git push -f`],
  [
    'an inner loop too long to follow',
    loop('a', 2, `${loop('b', 999, loop('c', 99, 'ls $b $c'))}; git push -f`),
  ],
  ['500 items of a loop', `for d in ${temporary(500)} src; do rm -rf "$d"; done`],
  ['500 items of xargs', `printf '%s\\n' ${temporary(500)} src | xargs -I{} rm -rf {}`],
  ['500 lines that are read', `while read d; do rm -rf $d; done <<E\n${temporary(500, '\n')}\nsrc\nE`],
  ['3,000 paths', `rm -rf ${temporary(3000)} src`],
  ['3,000 paths in a variable', `all=(${temporary(3000)} src); rm -rf $all`],
  ['4,000 lines', `${'cp -r "$SRC/a" b && echo done\n'.repeat(4000)}rm -r b`],
  ['a file of C++', `cat > a.cpp <<'E'\n${'cout << a << b;\n'.repeat(400)}E\nrm -r b`],
  [
    '5,000 SQL statements',
    `psql <<E\n${"INSERT INTO a VALUES (1, 'some text to store');\n".repeat(5000)}DROP TABLE a;\nE`,
  ],
  [
    '5,000 lines of Python',
    `python - <<E\n${'print("some text to print")\n'.repeat(5000)}shutil.rmtree("a")\nE`,
  ],
  ['1,000 lines of PowerShell', `${'Copy-Item "$src\\a" b -Force\n'.repeat(1000)}ri -r b`, 'powershell'],
  ['a long PowerShell block', `try {\n${'Copy-Item a b\n'.repeat(500)}ri -r b } catch {}`, 'powershell'],
  [
    '100 items in PowerShell',
    `foreach ($d in ${list(100, (i) => `'/tmp/t${i}'`, ',')},'b') { ri -r $d }`,
    'powershell',
  ],
])('nothing slips through after %s', (_, text, dialect = 'bash') => {
  expect(partOf(text, { dialect })).toBeTruthy()
})

test.each([
  ['loops', loop('a', 99, loop('b', 99, loop('c', 99, 'cp $a $b $c')))],
  ['lines', 'echo a\n'.repeat(100_000)],
  ['nested substitutions', `echo ${'$(echo '.repeat(20)}${')'.repeat(20)}`],
  ['nested brackets', `${'( '.repeat(10_000)}ls${' )'.repeat(10_000)}`],
  ['nested conditions', `${'if a; then '.repeat(10_000)}ls${'; fi'.repeat(10_000)}`],
  ['a script for a shell', `bash <<'E'\n${'echo a\n'.repeat(100_000)}E`],
  ['SQL', `psql <<'E'\n${'SELECT 1;\n'.repeat(100_000)}E`],
  ['an inline program', `python - <<'E'\n${'print(1)\n'.repeat(100_000)}E`],
  ['PowerShell', 'echo a\n'.repeat(100_000), 'powershell'],
])('a limit on %s is reported', (_, text, dialect = 'bash') => {
  expect(resultOf(text, { dialect })).toEqual(TOO_LONG)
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
