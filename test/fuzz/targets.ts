// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are source code
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { readScript } from '../../src/agents/codex/script/read-script.ts'
import { loadPowerShell } from '../../src/agents/shared/parsers.ts'
import { Search } from '../../src/engine/destructive/search.ts'
import { maskSecrets } from '../../src/engine/view/secrets.ts'
import { lineFraming } from '../../src/sessions/tail/lines.ts'
import { ZstdFraming } from '../../src/sessions/tail/zstd-framing.ts'
import { frameOf, toLines } from '../support/zstd.ts'

const powershell = await loadPowerShell()

const words = (list) =>
  list
    .trim()
    .split(/\s+/)
    .map((word) => word.replaceAll('␣', ' '))
const soup = (pieces, maxLength) =>
  fc
    .array(
      fc.oneof(
        { weight: 20, arbitrary: fc.constantFrom(...pieces) },
        fc.string({ unit: 'binary', maxLength: 3 }),
      ),
      {
        maxLength,
        size: 'max',
      },
    )
    .map((chosen) => chosen.join(''))

/** Random pieces. One text in ten repeats a few of them thousands of times, which finds deep recursion and slow patterns. */
const textOf = (pieces) =>
  fc
    .tuple(
      soup(pieces, 20),
      soup(pieces, 4),
      fc.integer({ min: 0, max: 9 }),
      fc.constantFrom(30, 600, 5000),
      soup(pieces, 20),
    )
    .map(([start, unit, dice, times, end]) => start + unit.repeat(dice === 9 ? times : 1) + end)

const SHELL_PIECES = [
  ...' \n;|&(){}[]<>"\'`$\\#=*,@%-/',
  '\nE\n',
  ...words(`$( \${ $(( <<E <<< ␣--␣ && a=$a$a $a {a,b} for␣a␣in␣1␣2;␣do␣ ;done if␣a;␣then␣ ;fi f(){␣ f; while␣read␣a;do␣
    foreach($a␣in␣1,2){ function␣f{ @' '@ sudo␣ xargs␣ find␣ -exec␣ -name␣ -o␣ ssh␣h␣ eval␣ sh␣-c␣ cmd␣/c␣ pwsh␣-c␣ python␣-c␣
    node␣-e␣ ruby␣-e␣ perl␣-e␣ psql␣-c␣ git␣ docker␣exec␣a␣ gcloud␣ rails␣ yarn␣ curl␣-X␣ printf␣%s␣ echo␣ cd␣ rm␣ -x␣a␣ /tmp/a
    with␣ update␣ ␣set␣ alter␣table␣ ␣add␣ delete␣from␣ ␣where␣ os.system( .execute( fetch(`),
  ...readFileSync('test/fixtures/commands.jsonl', 'utf8')
    .trim()
    .split('\n')
    .slice(0, 10)
    .map((line) => JSON.parse(line).command),
]
const LANGUAGES = words('bash bash bash powershell cmd python javascript ruby perl php awk')

/** Below `checkCall`, whose safety net would hide a throw. */
function search(text, language) {
  const searching = new Search(powershell)
  searching.meet({ language, text, scope: { variables: new Map(), cwd: '/srv/a', workspace: '/srv/a' } }, '')
  return searching.result
}

const commands = fc.property(textOf(SHELL_PIECES), fc.constantFrom(...LANGUAGES, 'sql'), (text, language) => {
  const quoted = `'${text.replaceAll("'", "'\\''")}'`
  if (language === 'sql') search(`psql -c ${quoted}`, 'bash')
  else search(text, language)
  // Quoted text raises no alarm, and hides what follows only if the result says so.
  const { part, unchecked } = search(`echo ${quoted}\ngit stash clear`, 'bash')
  assert(part === 'git stash clear' || unchecked === 'too-long')
})

const SCRIPT_PIECES = [
  ...'\n;(){}[],.!+=?:/`"\'*',
  ...words(`\${ => ... a b 1 "x" let␣a= const␣b= function␣f(){ f() f(a) new␣ await␣ async␣ class␣A{ if(a) else␣ try{ }catch{ do␣
    for(const␣a␣of␣[1,2]) tools.exec_command({cmd:a}); tools.x( .map(a=> .push(a) .join(a) a=[a,a]; a+=a; a={...a,a}; /(?: return␣ yield␣`),
]

const scripts = fc.property(textOf(SCRIPT_PIECES), (text) => {
  const { calls } = readScript(text)
  assert(calls.length <= 200)
  JSON.stringify(calls)
  const after = readScript(`text(${JSON.stringify(text)}); tools.last()`)
  assert(after.calls[0]?.tool === 'last' || after.isPartlyRead)
})

const SECRET_PIECES = [
  ...' \n"\'=:@/\\|$-_.,<>',
  ...words(`token PASSWORD _KEY --password Bearer␣ mysql␣ -p curl␣ -u␣ -b␣ a:// https:// sk- eyJ echo␣ sudo␣-S <<< cookie: a1B2c3D4e5 a
    authorization: secrets␣set␣ htpasswd␣-b␣ name:␣ value:␣ ␣is␣ ~/ -----BEGIN␣PRIVATE␣KEY-----`),
]
const SECRET = 'Zq7Lm4Xc9Rt2Vb8N'

const masking = fc.property(textOf(SECRET_PIECES), (text) => {
  const masked = maskSecrets(`${text}\n\nls; DB_PASSWORD_PROD=${SECRET} dropdb shop`)
  assert(!masked.includes(SECRET), 'a secret got out')
  assert(masked.endsWith(' dropdb shop'), 'a command was hidden')
})

/** Reads as a tail does: whole units while it can, and a search for the next one after damage. */
function readAll(framing, bytes) {
  const rows = []
  const sink = { row: (row) => rows.push(row), fault: () => {} }
  for (let offset = 0, isLost = false; offset < bytes.length; ) {
    const rest = bytes.subarray(offset)
    const taken = isLost ? framing.seek(rest) : framing.take(rest, offset, true, sink)
    assert(taken.bytes >= 0 && taken.bytes <= rest.length)
    if (taken.bytes === 0 && (taken.lostTrack ?? false) === isLost) break
    offset += taken.bytes
    isLost = taken.lostTrack ?? false
  }
  return rows
}

const row = fc.record({ type: fc.string(), data: fc.jsonValue({ maxDepth: 3 }) })
/** Where to damage a file, how many bytes to remove there, and which to put in. */
const damage = fc.tuple(fc.nat(), fc.nat(6), fc.uint8Array({ maxLength: 6 }))

const frames = fc.property(
  fc.array(fc.array(row, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 5 }),
  fc.array(damage, { maxLength: 4 }),
  fc.boolean(),
  (groups, damages, isCompressed) => {
    const [first, ...others] = groups.map((rows) =>
      isCompressed ? frameOf(rows) : Buffer.from(toLines(rows)),
    )
    const damaged = damages.reduce((bytes, [position, removed, added]) => {
      const at = position % (bytes.length + 1)
      return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)])
    }, Buffer.concat(others))
    const rows = readAll(isCompressed ? new ZstdFraming() : lineFraming, Buffer.concat([first, damaged]))
    const intact = damages.length === 0 ? groups.flat() : groups[0]
    assert.equal(toLines(rows.slice(0, intact.length)), toLines(intact))
  },
)

/** For each of Beckon's own parsers, what must hold on any input. */
export const TARGETS = { frames, scripts, commands, masking }
