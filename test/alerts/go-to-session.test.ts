import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { goToSession, resumeLine } from '../../src/alerts/go-to-session.ts'
import { hasFocus } from '../../src/alerts/terminal-focus.ts'
import { startDsh } from '../agents/dsh/presence-support.ts'
import { scratchFolder } from '../support/scratch.ts'

const session = (fields) => ({
  agent: 'codex',
  id: 'a1-b2',
  owner: 'alive',
  title: '',
  cwd: '/work/shop',
  ...fields,
})

describe('a session that is shown in a page', () => {
  const dshSession = async (fields) =>
    session({ agent: 'dsh', pid: (await startDsh(scratchFolder())).pid, ...fields })

  it('is reached by its link, and its focus is not known', async () => {
    const [view, openLink] = [await dshSession(), vi.fn(async () => {})]
    expect(await goToSession(view, { openLink })).toBe(true)
    expect(openLink.mock.calls).toEqual([['http://127.0.0.1:3080/']])
    expect(await hasFocus(view)).toBeUndefined()
  })

  it('is not reached if nothing opens the link', async () => {
    const openLink = () => Promise.reject(new Error('No application'))
    expect(await goToSession(await dshSession(), { openLink })).toBe(false)
  })

  it.each([{ host: 'build-box' }, { owner: 'gone' }, { pid: undefined }, { pid: 2 ** 30 }])(
    'is out of reach with %o',
    async (fields) => {
      const [view, openLink] = [await dshSession(fields), vi.fn(async () => {})]
      expect([await goToSession(view, { openLink }), await hasFocus(view)]).toEqual([false, undefined])
      expect(openLink).not.toHaveBeenCalled()
    },
  )
})

describe('the resume line', () => {
  const session = (fields) => ({ agent: 'codex', id: 'a1-b2', owner: 'gone', cwd: '/work/shop', ...fields })

  it.each([
    ['/work/shop', 'cd /work/shop && codex resume a1-b2'],
    ['/work/my shop', "cd '/work/my shop' && codex resume a1-b2"],
    ["C:\\Léa's [1] ’$x", "cd -LiteralPath 'C:\\Léa''s [1] ’’$x'; if ($?) { codex resume a1-b2 }"],
    ['', 'codex resume a1-b2'],
  ])('for the folder %j', (cwd, line) => {
    expect(resumeLine(session({ cwd }))).toBe(line)
  })

  it.skipIf(process.platform === 'win32')('takes a real shell to a folder with any name', () => {
    const cwd = join(scratchFolder(), `商店 '$(echo x)' \`echo y\` "\\" !1 *; &`)
    mkdirSync(cwd)
    const script = `codex() { pwd; echo "$@"; }; ${resumeLine(session({ cwd }))}`
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(`${cwd}\nresume a1-b2\n`)
  })

  it.each([
    { id: 'a; echo b' },
    { id: '--help' },
    { id: 'a\n' },
    { id: '' },
    { cwd: '/work\necho b' },
    { cwd: '/work/\u202etxt' },
    { cwd: '-' },
    { agent: 'newer-agent' },
    { owner: 'alive', reason: 'approval' },
    { owner: 'alive', reason: 'expired' },
    { owner: 'alive', host: 'build-box' },
    { owner: 'unknown', reason: 'approval' },
    { owner: 'unknown', reason: 'handed-back' },
  ])('is refused for %j', (fields) => {
    expect(resumeLine(session(fields))).toBeUndefined()
  })
})
