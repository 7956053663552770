// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are JavaScript source
import { describe, expect, it } from 'vitest'
import { readScript } from '../../../src/agents/codex/script/read-script.ts'

const commandsOf = (source) => readScript(source).calls.map(({ args }) => args?.cmd)

describe('the commands in a script', () => {
  it.each([
    ['double quotes', 'text(await tools.exec_command({"cmd":"ls \\"a b\\""}));', ['ls "a b"']],
    ['single quotes', "await tools.exec_command({ cmd: 'echo \\'a\\'\\nls', })", ["echo 'a'\nls"]],
    ['a template', 'const dir = "out"; await tools.exec_command({ cmd: `rm -rf ${dir}` })', ['rm -rf out']],
    ['a raw template', 'tools.exec_command({ cmd: String.raw`dir C:\\new` })', ['dir C:\\new']],
    ['shorthand', 'const cmd = "git " + "status"; tools.exec_command({ cmd })', ['git status']],
    ['spread options', 'const base = { cmd: "a" }; tools["exec_command"]({ ...base, tty: true })', ['a']],
    ['appended text', 'let cmd = "a"; cmd += " && b"; tools.exec_command({ cmd })', ['a && b']],
    ['joined lines', 'tools.exec_command({ cmd: ["a", "b"].join("\\n") })', ['a\nb']],
    ['quoted by JSON', 'tools.exec_command({ cmd: "sh -c " + JSON.stringify("a b") })', ['sh -c "a b"']],
    [
      'several calls',
      'const [a, b] = await Promise.all([tools.exec_command({cmd:"a"}), tools.exec_command({cmd:"b"})])',
      ['a', 'b'],
    ],
    ['a mapped list', 'await Promise.all(["a", "b"].map((cmd) => tools.exec_command({ cmd })))', ['a', 'b']],
    [
      'mapped pairs',
      'const jobs = [["x", "a"], ["y", "b"]]; jobs.map(async ([name, cmd]) => ({ name, r: await tools.exec_command({ cmd }) }))',
      ['a', 'b'],
    ],
    [
      'a loop',
      'for (const { c } of [{ c: "a" }, { c: "b" }]) text(await tools.exec_command({ cmd: c }))',
      ['a', 'b'],
    ],
    [
      'entries',
      'for (const [k, cmd] of Object.entries({ x: "a" })) await tools.exec_command({ cmd })',
      ['a'],
    ],
    [
      'a counted loop',
      'const all = ["a", "b"]; for (let i = 0; i < all.length; i++) await tools.exec_command({ cmd: all[i] })',
      ['a', 'b'],
    ],
    [
      'a pushed list',
      'const all = []; all.push("a"); all.forEach((cmd) => tools.exec_command({ cmd }))',
      ['a'],
    ],
    [
      'a helper',
      'await run("a"); await run("b"); function run(cmd) { return tools.exec_command({ cmd }) }',
      ['a', 'b'],
    ],
    ['a callback', 'wait().then(() => tools.exec_command({ cmd: "a" }))', ['a']],
    [
      'both branches',
      'try { if (x) tools.exec_command({cmd:"a"}) } catch { tools.exec_command({cmd:"b"}) }',
      ['a', 'b'],
    ],
    ['a shadowed name', 'const cmd = "a"; { const cmd = "b" } tools.exec_command({ cmd })', ['a']],
    ['an unknown part', 'tools.exec_command({ cmd: `rm -rf ${load("dir")}/out` })', ['rm -rf $UNKNOWN/out']],
    ['an unknown command', 'tools.exec_command({ cmd: load("next") })', [undefined]],
  ])('are found in %s', (_, source, commands) => {
    expect(commandsOf(source)).toEqual(commands)
  })

  it.each([
    ['a comment', '// tools.exec_command({ cmd: "rm -rf /" })'],
    ['a string', `text('tools.exec_command({ cmd: "rm -rf /" })')`],
    ['a function that is never called', 'const wipe = () => tools.exec_command({ cmd: "rm -rf /" })'],
    ['a script that does not parse', 'tools.exec_command({ cmd: "rm -rf /" '],
  ])('are not taken from %s', (_, source) => {
    expect(commandsOf(source)).toEqual([])
  })
})

it('runs nothing', () => {
  readScript('globalThis.scriptRan = true; tools.x({ __proto__: { scriptRan: true } })')
  expect(globalThis.scriptRan).toBeUndefined()
})

it('reads the yield time from the first line', () => {
  expect(readScript('// @exec: {"yield_time_ms": 90000}\ntext(1)').yieldMs).toBe(90_000)
})

it.each([
  ['endless recursion', 'const f = () => [f(), f()]; f()'],
  ['doubling text', `let s = "ab"; ${'s += s;'.repeat(80)}`],
  ['a doubling list', `let a = [1]; ${'a = [...a, ...a];'.repeat(80)}`],
  ['a list that holds itself', 'const a = []; a.push(a, a, a); tools.x(a)'],
  ['nested loops', `const a = [1,2,3,4,5,6,7,8,9]; ${'for (const x of a) '.repeat(20)} tools.x()`],
])('keeps the calls made before %s, and ends', (_, source) => {
  expect(commandsOf(`tools.exec_command({ cmd: "first" }); ${source}`)[0]).toBe('first')
})

it.each(['(', '`${', '[', '{', '!', 'a=', 'a=>', 'if(a)', 'new ', 'a+', 'a?b:', '<!--\n'])(
  'gives up on %j nested too deep',
  (unit) => {
    expect(readScript(unit.repeat(600))).toMatchObject({ calls: [], straight: false, isPartlyRead: true })
  },
)

it('gives up on a script with too many tokens, but reads one whose size is in a string', () => {
  const declarations = Array.from({ length: 60_000 }, (_, i) => `let a${i};`).join('')
  expect(readScript(declarations).isPartlyRead).toBe(true)
  expect(commandsOf(`text("${declarations}"); tools.exec_command({ cmd: "a" })`)).toEqual(['a'])
})
