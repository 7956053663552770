import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readJsonFile, versionOf, writeJsonFile } from '../../src/store/json-file.ts'
import { loadSettings, settingsFile } from '../../src/store/settings.ts'
import { updateSettings } from '../../src/store/settings-save.ts'
import { defaultSettings, settingsSchema } from '../../src/store/settings-schema.ts'
import { ListEdit } from '../../src/store/settings-text.ts'
import { scratchFolder } from '../support/scratch.ts'

function folderWith(content) {
  const folder = scratchFolder()
  const raw = typeof content === 'string' || Buffer.isBuffer(content)
  writeFileSync(settingsFile(folder), raw ? content : JSON.stringify(content))
  return folder
}

const load = (content) => loadSettings(folderWith(content))
const textIn = (folder) => readFileSync(settingsFile(folder), 'utf8')
const badKeys = ({ problems }) => problems.map(({ code, key }) => `${code} ${key}`)
const PHONE = { server: 'https://ntfy.example', topic: 'mine' }

describe('loading', () => {
  test('no file, or an empty one, gives the defaults', () => {
    const defaults = { settings: defaultSettings(), problems: [] }
    expect(loadSettings(join(scratchFolder(), 'absent'))).toEqual(defaults)
    expect(load('\n')).toEqual(defaults)
  })

  test('a BOM, CRLF, comments and a trailing comma change nothing', () => {
    const saved = load('\uFEFF{\r\n\r\n  // quiet\r\n  "mutedProjects": ["/home/zoë/商店"],\r\n}')
    expect(saved).toEqual(load({ mutedProjects: ['/home/zoë/商店'] }))
    expect(saved.settings.mutedProjects).toEqual(['/home/zoë/商店'])
  })

  test.each([
    [{ language: 'de' }, 'language'],
    [{ notfy: {} }, 'notfy'],
    [{ notify: { stuck: 'no' } }, 'notify.stuck'],
    [{ findings: { identicalCalls: { warning: 1 } } }, 'findings.identicalCalls.warning'],
    [{ findings: { sameError: { warning: 9, critical: 3 } } }, 'findings.sameError'],
    [{ roots: [{ agent: 'dsh' }] }, 'roots[0].path'],
    [{ roots: [{ agent: 'dsh', path: 5 }] }, 'roots[0].path'],
    [{ remotes: ['-oProxyCommand=true'] }, 'remotes[0]'],
    [{ remotes: ['box; true'] }, 'remotes[0]'],
    [{ phone: { ...PHONE, server: 'ntfy.example' } }, 'phone.server'],
    [{ phone: { topic: 'mine' } }, 'phone.server'],
    [{ onAlert: ['say', 5, 'done'] }, 'onAlert'],
  ])('%j is named, and the other keys stay in effect', (bad, key) => {
    const loaded = load({ ...bad, mutedProjects: ['shop'] })
    expect(badKeys(loaded)).toEqual([`bad-setting ${key}`])
    expect(loaded.settings).toEqual({ ...defaultSettings(), mutedProjects: ['shop'] })
  })

  test('a bad entry costs only itself, and is named by its place in the file', () => {
    const good = { agent: 'dsh', path: '/a', local: false }
    const loaded = load({ roots: [7, { agent: 'dsh', path: 5 }, good], remotes: ['a', 1, '', 'b'] })
    expect(loaded.settings).toMatchObject({ roots: [good], remotes: ['a', 'b'] })
    expect(loaded.problems.map(({ key }) => key)).toEqual([
      'roots[0]',
      'roots[1].path',
      'remotes[1]',
      'remotes[2]',
    ])
  })

  test.each([String.raw`D:\repos\tool`, 'work/shop', './shop', '$HOME/shop', 'box:~/shop', '*/shop'])(
    'the mute %s, which can match nothing, is named',
    (entry) => {
      const loaded = load(`{ "mutedProjects": ["api", "${entry}"] }`)
      expect(loaded.problems).toMatchObject([
        { key: 'mutedProjects[1]', detail: expect.stringContaining('matches no project') },
      ])
      expect(loaded.settings.mutedProjects).toEqual(['api'])
    },
  )

  test('a bad value never falls back to something less private', () => {
    const { settings, problems } = load({
      codexSocket: 'false',
      hooks: { pendingCommand: 'off' },
      mutedProjects: 'secret-project',
      phone: { ...PHONE, details: 'false' },
    })
    expect(problems).toHaveLength(4)
    expect(settings).toMatchObject({
      codexSocket: false,
      hooks: { pendingCommand: false },
      mutedProjects: ['secret-project'],
      phone: { details: false },
    })
  })

  test.each([{ token: 'tk_hunter2' }, { server: 'https://me:hunter2@ntfy.example' }])(
    'a secret in the file is refused, and not repeated: %j',
    (secret) => {
      const loaded = load({ phone: { ...PHONE, ...secret } })
      expect(loaded.problems).toHaveLength(1)
      expect(JSON.stringify(loaded)).not.toContain('hunter2')
    },
  )

  test.each([
    ['{\r\n  "language": "fr"\r\n  "remotes": []\r\n}', 'line 3: comma expected'],
    ['[]', 'expected an object'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'utf-8'],
    [' '.repeat(2 ** 20 + 1), '1 MB'],
  ])('a file that cannot be read is named with its cause (%#)', (content, cause) => {
    const { settings, problems } = load(content)
    expect(problems).toMatchObject([{ code: 'settings-unreadable', detail: expect.stringContaining(cause) }])
    expect(settings.codexSocket).toBe(false)
  })

  test('the last good settings outlive a half-typed edit', () => {
    const { settings } = load({ language: 'fr' })
    expect(loadSettings(folderWith('{ "language": '), settings).settings).toBe(settings)
  })

  test('any JSON under any key ends in valid settings', () => {
    const inner = ['agent', 'path', 'server', 'topic', 'warning', 'sameError', 'liveAlerts', '__proto__']
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        fc.jsonValue({ maxDepth: 1 }),
        fc.array(tie('value'), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom(...inner), tie('value'), { maxKeys: 3 }),
      ),
    }))
    const folder = scratchFolder()
    const property = fc.property(
      fc.dictionary(fc.constantFrom(...Object.keys(settingsSchema.shape)), value),
      (written) => {
        writeFileSync(settingsFile(folder), JSON.stringify(written))
        const { settings, problems } = loadSettings(folder)
        expect(settingsSchema.safeParse(settings).success).toBe(true)
        expect(problems.filter(({ code }) => code !== 'bad-setting')).toEqual([])
      },
    )
    fc.assert(property, { seed: 4, numRuns: 300 })
  })
})

describe('updating', () => {
  test('creates a file that only its owner can read', () => {
    const folder = join(scratchFolder(), 'new')
    expect(updateSettings(folder, { notify: { stuck: false } })).toBeUndefined()
    expect(textIn(folder)).toBe('{\n  "notify": {\n    "stuck": false\n  }\n}\n')
    if (process.platform !== 'win32') expect(statSync(settingsFile(folder)).mode & 0o777).toBe(0o600)
  })

  test('keeps comments, layout, a BOM, bad values and the keys of later releases', () => {
    const text = (language) =>
      `\uFEFF{\r\n\t// mine\r\n\t"language": "${language}",\r\n\t"remotes": 5,\r\n\t"later": {"a":1}\r\n}`
    const folder = folderWith(text('fr'))
    expect(updateSettings(folder, { language: 'zh' })).toBeUndefined()
    expect(textIn(folder)).toBe(text('zh'))
  })

  test('merges objects, replaces lists and removes what is null', () => {
    const folder = folderWith({ notify: { stuck: false }, remotes: ['a', 'b'], phone: PHONE })
    updateSettings(folder, { notify: { waiting: false }, remotes: ['b'], phone: null, onAlert: null })
    expect(JSON.parse(textIn(folder))).toEqual({ notify: { stuck: false, waiting: false }, remotes: ['b'] })
  })

  test.each([
    '{\n  "language": "fr", // why\n  // also\n  "onAlert": "say"\n}',
    '{\n  "onAlert": "say", // why\n  // also\n  "language": "fr",\n}',
    '{ /* why */ /* also */ "onAlert": "say", }',
  ])('removing a key keeps the comments around it: %j', (text) => {
    const folder = folderWith(text)
    expect(updateSettings(folder, { onAlert: null })).toBeUndefined()
    expect(textIn(folder)).toMatch(/why[\s\S]*also/)
    expect(textIn(folder)).not.toContain('onAlert')
    expect(loadSettings(folder).problems).toEqual([])
  })

  const adding = (entry) => new ListEdit({ add: entry })
  const removing = (entry) => new ListEdit({ remove: (written) => written === entry })

  test.each([
    ['["a"]', '["a", "new"]'],
    ['[ "a", 7, ]', '[ "a", 7, "new", ]'],
    [
      '[\n    "b", // office\n    // "old",\n    "-typo" // home\n  ]',
      '[\n    "b", // office\n    // "old",\n    "-typo", // home\n    "new"\n  ]',
    ],
  ])('adding to the list %j and taking away again changes only that entry', (before, after) => {
    const text = (list) => `{\n  "remotes": ${list} // mine\n}\n`
    const folder = folderWith(text(before))
    expect(updateSettings(folder, { remotes: adding('new') })).toBeUndefined()
    expect(textIn(folder)).toBe(text(after))
    expect(updateSettings(folder, { remotes: removing('new') })).toBeUndefined()
    expect(textIn(folder)).toBe(text(before))
  })

  test.each([
    ['{ "remotes": ["a", "-typo", "a"] }', removing('a'), '{ "remotes": ["-typo"] }'],
    ['{ "remotes": "a" }', adding('b'), '{ "remotes": [\n  "a",\n  "b"\n] }'],
    ['// Mine', adding('b'), '// Mine\n{\n  "remotes": [\n    "b"\n  ]\n}\n'],
  ])('edits the list in %j', (before, remotes, after) => {
    const folder = folderWith(before)
    expect(updateSettings(folder, { remotes })).toBeUndefined()
    expect(textIn(folder)).toBe(after)
  })

  test('refuses a read-only file by name', () => {
    const folder = folderWith('{}')
    chmodSync(settingsFile(folder), 0o444)
    expect(updateSettings(folder, { language: 'fr' })).toEqual({
      code: 'cannot-save',
      path: settingsFile(folder),
      detail: 'it is read-only',
    })
    expect(textIn(folder)).toBe('{}')
  })

  test('leaves a link to a missing file as it is, and names it', () => {
    const folder = scratchFolder()
    symlinkSync(join(folder, 'unmounted/settings.json'), settingsFile(folder))
    const problem = { path: settingsFile(folder), detail: expect.stringContaining('link') }
    expect(updateSettings(folder, { language: 'fr' })).toMatchObject(problem)
    expect(loadSettings(folder).problems).toMatchObject([problem])
    expect(lstatSync(settingsFile(folder)).isSymbolicLink()).toBe(true)
  })

  test('writes through a symlink', () => {
    const dotfiles = folderWith({})
    const folder = scratchFolder()
    symlinkSync(settingsFile(dotfiles), settingsFile(folder))
    updateSettings(folder, { language: 'fr' })
    expect(lstatSync(settingsFile(folder)).isSymbolicLink()).toBe(true)
    expect(loadSettings(dotfiles).settings.language).toBe('fr')
  })

  test.each([
    ['{ "language": ', { language: 'zh' }, 'settings-unreadable'],
    ['{ "language": "fr", "language": "en" }', { language: 'zh' }, 'settings-unreadable'],
    ['{}', { phone: { server: 'nowhere', topic: 'mine' } }, 'bad-setting'],
    ['{ "remotes": ["-a"] }', { remotes: ['-b'] }, 'bad-setting'],
  ])('leaves %s as it is when given %j', (text, patch, code) => {
    const folder = folderWith(text)
    expect(updateSettings(folder, patch)).toMatchObject({ code })
    expect(textIn(folder)).toBe(text)
  })
})

describe.skipIf(process.platform === 'win32')('a save by another process', () => {
  /** A program that runs `code` with the store and the folder at hand. */
  function writer(folder, code) {
    const outfile = join(scratchFolder(), 'writer.cjs')
    const contents = `import { updateSettings } from './src/store/settings-save.ts'
      import { ListEdit } from './src/store/settings-text.ts'
      const folder = ${JSON.stringify(folder)}, long = Array(2000).fill('a-project'); ${code}`
    const options = { bundle: true, platform: 'node', mainFields: ['module', 'main'] }
    buildSync({ ...options, stdin: { contents, resolveDir: '.' }, outfile })
    return outfile
  }

  test('on a full disk leaves the file as it was, and says so', () => {
    const folder = folderWith({ language: 'fr' })
    const script = writer(folder, `console.log(updateSettings(folder, { mutedProjects: long })?.code)`)
    // Like a disk with little room left, a file size limit first shortens a write and then refuses the next.
    const { stdout } = spawnSync('sh', ['-c', 'ulimit -f 2; exec "$0" "$1"', process.execPath, script])
    expect(String(stdout)).toBe('cannot-save\n')
    expect(textIn(folder)).toBe('{"language":"fr"}')
    expect(readdirSync(folder)).toEqual(['settings.json'])
  })

  test('that is killed loses no setting, and the next save clears up after it', async () => {
    const folder = folderWith({ language: 'fr' })
    const script = writer(
      folder,
      `for (;;) { updateSettings(folder, { mutedProjects: long }); console.log() }`,
    )
    for (let round = 0; round < 3; round++) {
      const child = spawn(process.execPath, [script])
      await once(child.stdout, 'data')
      child.kill('SIGKILL')
      await once(child, 'close')
      expect(loadSettings(folder)).toMatchObject({ settings: { language: 'fr' }, problems: [] })
    }
    writeFileSync(join(folder, `.settings.json.${spawnSync('true').pid}.beckon-draft`), '{')
    expect(updateSettings(folder, { language: 'zh' })).toBeUndefined()
    expect(readdirSync(folder)).toEqual(['settings.json'])
  })

  test('at the same time as a second one loses nothing', async () => {
    const folder = folderWith({})
    const script = writer(
      folder,
      `for (let i = 0; i < 100; i++) updateSettings(folder, { remotes: new ListEdit({ add: process.pid + '-' + i }) })`,
    )
    await Promise.all([1, 2].map(() => once(spawn(process.execPath, [script]), 'close')))
    expect(loadSettings(folder).settings.remotes).toHaveLength(200)
  })

  test.runIf(process.platform === 'linux').each([
    ['1..3', 'undefined', 'zh'],
    ['1+', 'cannot-save', 'fr'],
  ])('whose renames number %s are blocked, as by a virus scanner, gives %s', (when, result, language) => {
    const folder = folderWith({ language: 'fr' })
    const script = writer(folder, `console.log(updateSettings(folder, { language: 'zh' })?.code)`)
    const fault = `inject=/^rename:error=EPERM:when=${when}`
    const { stdout } = spawnSync('strace', ['-e', 'trace=/^rename', '-e', fault, process.execPath, script])
    expect(String(stdout)).toBe(`${result}\n`)
    expect(loadSettings(folder).settings.language).toBe(language)
    expect(readdirSync(folder)).toEqual(['settings.json'])
  })
})

test('an edit gives the file another version, even in a folder that did not exist', () => {
  const file = settingsFile(join(scratchFolder(), 'later'))
  const versions = [versionOf(file)]
  for (const language of ['fr', 'zh']) {
    writeJsonFile(file, { language })
    versions.push(versionOf(file), versionOf(file))
  }
  expect(new Set(versions).size).toBe(3)
})

test.skipIf(process.platform === 'win32')('a named pipe in place of a stored file is not waited for', () => {
  const file = join(scratchFolder(), 'marks.json')
  spawnSync('mkfifo', [file])
  expect(readJsonFile(file, settingsSchema)).toBeUndefined()
})
