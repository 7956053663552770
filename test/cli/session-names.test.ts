import { join } from 'node:path'
import { expect, test } from 'vitest'
import { takeNextSession } from '../../src/alerts/next-session.ts'
import { MINUTE } from '../../src/engine/time.ts'
import { eventually, machine, running } from '../alerts/support.ts'
import { START, saveSession } from '../history/logs.ts'
import { beckon } from '../support/cli.ts'
import { asksToRun, done } from '../support/dsh-rows.ts'
import { addWorktree, createRepository } from '../support/git.ts'
import { scratchFolder } from '../support/scratch.ts'

const FORCE_PUSH = asksToRun('c', 'git push --force')
const [MAIN, TAX] = ['session-0199aaaa-1000', 'session-0199aaaa-2000']

/** Two sessions in worktrees of `shop`, and one in `blog`. */
function threeSessions(branch = 'fix/tax') {
  // Git's files are read only for a root on this machine, as an agent's own home is.
  const box = machine({ roots: [] })
  box.env.DSH_HOME = join(box.paths.data, 'dsh')
  const code = scratchFolder()
  const shop = createRepository(join(code, 'shop'))
  const main = box.session(MAIN, { cwd: shop })
  const tax = box.session(TAX, { cwd: addWorktree(shop, join(code, 'tree'), branch) })
  const blog = box.session('session-77bb88cc-3000', { cwd: createRepository(join(code, 'blog')) })
  return { box, main, tax, blog, run: (...args) => beckon(args, { env: box.env, cwd: code }) }
}

test.each([
  ['fix/tax', TAX],
  ['shop/main', MAIN],
  ['shop · fix/tax', TAX],
  ['blog', 'session-77bb88cc-3000'],
  ['77b', 'session-77bb88cc-3000'],
])('report takes %s', async (name, id) => {
  expect(JSON.parse((await threeSessions().run('report', name, '--json')).stdout).id).toBe(id)
})

test('report calls a session in a worktree what status calls it', async () => {
  const { run } = threeSessions()
  expect((await run('report', 'tree')).stdout).toMatch(/^shop · fix\/tax · /)
  expect(JSON.parse((await run('report', 'tree', '--json')).stdout)).toMatchObject({
    project: 'shop',
    branch: 'fix/tax',
  })
})

test('report finds a session by its project when it is too old to be listed', async () => {
  const env = { CLAUDE_CONFIG_DIR: scratchFolder() }
  saveSession(env.CLAUDE_CONFIG_DIR, 'old', START)
  const { cwd } = JSON.parse((await beckon(['report', 'old', '--json'], { env })).stdout)
  const { stdout } = await beckon(['report', cwd.split('/').at(-1), '--json'], { env })
  expect(JSON.parse(stdout).id).toBe('old')
})

test.each(['report', 'wait', 'go'])(
  '%s lists the sessions that a name fits, and refuses one that fits none',
  async (command) => {
    const { run } = threeSessions()
    const { code, stdout, stderr } = await run(command, 'shop')
    expect([code, stdout]).toEqual([1, ''])
    for (const text of ['0199aaaa-1 (shop · main)', '0199aaaa-2 (shop · fix/tax)'])
      expect(stderr).toContain(text)
    expect(await run(command, 'nowhere')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('nowhere'),
    })
  },
)

test('status shows short ids, and wait takes one and passes over the other sessions', async () => {
  const { run, tax } = threeSessions()
  tax.write(FORCE_PUSH)
  const ids = (await run('status')).stdout.match(/(?<=\) {2})\S+$/gm)
  expect(ids.toSorted()).toEqual(['0199aaaa-1', '0199aaaa-2', '77bb88cc'])
  expect((await run('wait', '0199aaaa-1', '--timeout', '0')).code).toBe(124)
  expect((await run('wait', '0199aaaa-2', '--timeout', '0')).code).toBe(13)
})

test('go takes the most pressing session, then the next, and a result that it led to is read', async () => {
  const { box, run, tax, blog } = threeSessions()
  expect(await run('go')).toEqual({ code: 0, stdout: 'Nothing needs you.\n', stderr: '' })
  const watch = running(['watch', '--json'], box.env)
  await eventually(() => expect(watch.verdicts()).toHaveLength(3))
  tax.write(FORCE_PUSH)
  blog.write(done())
  await eventually(() => expect(watch.verdicts()).toHaveLength(5))

  const first = await run('go')
  expect(first).toMatchObject({ code: 1, stderr: 'beckon: Its window could not be found.\n' })
  expect(first.stdout).toContain('shop · fix/tax')
  expect((await run('go')).stdout).toContain('blog · main')
  expect((await run('go')).stdout).toContain('shop · fix/tax')
  expect((await run('go')).stdout).toContain('shop · fix/tax')
})

test('after a pause, or a more pressing alarm, the next session is the most pressing one', () => {
  const folder = scratchFolder()
  const next = (now, ...episodes) => {
    const sessions = episodes.map((episode) => ({ episode, state: 'waiting', reason: 'approval' }))
    return takeNextSession({ sessions }, folder, now).episode
  }
  expect([next(0, 'a', 'b', 'c'), next(1, 'new', 'a', 'b', 'c'), next(2, 'a', 'b', 'c')]).toEqual([
    'a',
    'new',
    'b',
  ])
  expect(next(5 * MINUTE, 'a', 'b', 'c')).toBe('a')
})

test.skipIf(process.platform === 'win32')(
  'markup in a branch or a command stays text, with or without a monitor',
  async () => {
    const { box, run, tax } = threeSessions('<b>&#(id)')
    tax.write(asksToRun('c', 'git push --force "<i>\u001b[31m\u009b#(id)"'))
    const waybar = async () => JSON.parse((await run('status', '--line', '--format', 'waybar')).stdout)
    const alone = await waybar()
    expect(alone).toEqual({
      text: '▲ Dangerous shop · &lt;b&gt;&amp;#(id)',
      alt: 'dangerous',
      class: 'dangerous',
      tooltip: expect.stringContaining('&lt;i&gt;\\x1b[31m\\x9b'),
    })
    expect((await run('status', '--line')).stdout).toBe('▲ Dangerous shop · _b___(id)\n')
    for (const args of [['status'], ['go'], ['wait'], ['report', TAX], ['report', 'shop']]) {
      const { stdout, stderr } = await run(...args)
      expect(stdout + stderr).not.toMatch(/(?!\n)\p{Cc}/u)
    }
    const watch = running(['watch', '--json'], box.env)
    await eventually(() => expect(watch.verdicts()).toHaveLength(3))
    expect(await waybar()).toEqual(alone)
  },
)
