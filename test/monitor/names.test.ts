import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createThread } from '../../src/engine/state/thread.ts'
import { tellApart } from '../../src/engine/view/names.ts'
import { CheckoutTracker } from '../../src/monitor/checkout-tracker.ts'
import { sessionName } from '../../src/text/session-name.ts'
import { alarm } from '../alerts/alarm.ts'
import { pathOfRecording } from '../contract/recordings.ts'
import { beckon } from '../support/cli.ts'
import { dshLog } from '../support/dsh-log.ts'
import { done, prompt } from '../support/dsh-rows.ts'
import { addWorktree, createRepository, git } from '../support/git.ts'
import { scratchFolder } from '../support/scratch.ts'

test('status names the repository and branch of every kind of checkout', async () => {
  const folder = scratchFolder()
  const shop = createRepository(join(folder, 'shop'))
  git(folder, 'clone', '--bare', shop, 'blog.git')
  git(shop, 'worktree', 'add', '--detach', '../detached')
  for (const path of ['shop/web', 'notes', 'broken']) mkdirSync(join(folder, path))
  writeFileSync(join(folder, 'broken/.git'), 'gitdir: ../gone\r\n')
  addWorktree(shop, join(folder, 'tax'), 'fix/#(税)')
  addWorktree(join(folder, 'blog.git'), join(folder, 'draft'), 'draft')
  const expected = {
    shop: ['shop', 'main'],
    'shop/web': ['shop', 'main'],
    tax: ['shop', 'fix/#(税)'],
    detached: ['shop', undefined],
    draft: ['blog', 'draft'],
    'shop/deleted': ['deleted', undefined],
    notes: ['notes', undefined],
    broken: ['broken', undefined],
  }
  const env = { DSH_HOME: join(folder, 'dsh') }
  const paths = Object.keys(expected)
  for (const [index, path] of paths.entries())
    dshLog(env.DSH_HOME, { id: `${index}`, cwd: join(folder, path) }).write(prompt('Go'))
  const { sessions } = JSON.parse((await beckon(['status', '--json'], { env })).stdout)
  const found = sessions.map(({ id, project, branch }) => [paths[id], [project, branch]])
  expect(Object.fromEntries(found)).toEqual(expected)
})

test('a switch of branch counts if the session has worked since, whatever its log said at the start', () => {
  const cwd = createRepository(join(scratchFolder(), 'shop'))
  git(cwd, 'switch', '--create', 'later')
  const now = Date.now()
  const main = {
    ...createThread({ cwd, branch: 'main' }),
    startedAt: now - 60_000,
    last: { at: now - 50_000 },
  }
  const tracker = new CheckoutTracker()
  expect(tracker.checkoutOf(main, now).branch).toBe('main')
  main.last = { at: now + 5000 }
  expect(tracker.checkoutOf(main, now + 5000).branch).toBe('later')
})

describe('two sessions of one project', () => {
  const session = (id, more) =>
    alarm(id, 'question', { project: 'shop', branch: 'main', cwd: '/shop', ...more })

  test('and a third each get one qualifier, however many traits differ', () => {
    const codex = session('c', { agentName: 'Codex', title: 'Add the tax' })
    const sessions = [session('a'), session('b', { task: 'Now remove the old sources too' }), codex]
    expect(tellApart(sessions).map(({ qualifier }) => qualifier)).toEqual([
      '“Fix the login”',
      '“Now remove the old…”',
      'Codex',
    ])
  })

  test.each([
    ['branch', { branch: 'fix-tax' }, ['shop · main', 'shop · fix-tax']],
    ['machine', { host: 'box' }, ['shop · main', 'shop@box · main']],
    ['folder', { cwd: '/shop/web' }, ['shop · main', 'shop · main · web']],
    ['agent', { agentName: 'Codex' }, ['shop · main · DSH', 'shop · main · Codex']],
    ['task', { task: 'Add coupons' }, ['shop · main · “Fix the login”', 'shop · main · “Add coupons”']],
    ['id', {}, ['shop · main · aaaa', 'shop · main · bbbb']],
    ['being closed', { state: 'idle', owner: 'gone' }, ['shop · main', 'shop · main']],
  ])('are told apart by %s', (_, difference, names) => {
    expect(tellApart([session('1-aaaa'), session('1-bbbb', difference)]).map(sessionName)).toEqual(names)
  })
})

test('the task follows the latest prompt that sets one, and the title stays', async () => {
  const env = { DSH_HOME: scratchFolder() }
  const prompts = ['Fix the tests', '给结账页面加上优惠券', 'yes, go ahead', '/compact keep the plan please']
  dshLog(env.DSH_HOME).write(...prompts.flatMap((text) => [prompt(text), done()]))
  const { sessions } = JSON.parse((await beckon(['status', '--json'], { env })).stdout)
  expect(sessions).toMatchObject([{ title: 'Fix the tests', task: '给结账页面加上优惠券' }])
})

test('a title that is kept beside the log does not take the place of a later task', async () => {
  const env = { COPILOT_HOME: pathOfRecording('copilot-cli/pending-force-push') }
  const { sessions } = JSON.parse(
    (await beckon(['status', '--json', '--at', '1798711110000'], { env })).stdout,
  )
  expect(sessions).toMatchObject([{ title: 'Find the app port', task: 'Create a notes file' }])
})

test('replay names a project that is kept beside the log, from its first line on', async () => {
  const { stdout } = await beckon(['replay', pathOfRecording('gemini-cli/healthy-turn-ended')])
  expect(stdout.split('\n')[0]).toContain('Running  shop-api  ')
})
