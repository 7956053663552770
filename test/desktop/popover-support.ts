import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import axe from 'axe-core'
import { expect, onTestFinished } from 'vitest'
import * as claude from '../agents/claude-code/rows.ts'
import { dshLog } from '../support/dsh-log.ts'
import {
  asksToRun,
  bash,
  decided,
  done,
  failed,
  prompt,
  ran,
  result,
  times,
  turnEnd,
  turnFailed,
} from '../support/dsh-rows.ts'
import { driveBeckon, newUser } from './support/app.ts'
import { eventually } from './support/until.ts'

export const FORCE_PUSH = 'git push --force origin main'

/** The rows that bring a session into each state. */
export const IN_STATE = {
  dangerous: [prompt('Squash the commits'), asksToRun('a', FORCE_PUSH)],
  waiting: [prompt('Pad the ids'), asksToRun('a', 'npm install left-pad')],
  erroring: [prompt('Reindex'), turnFailed()],
  stuck: [prompt('Fix the tests'), times(5, (i) => ran(`c${i}`, 'npm test', '1 failing'))],
  running: [prompt('Add dark mode'), bash('a', 'npm run build')],
  idle: [prompt('Rename it'), turnEnd({ kind: 'aborted', reason: { kind: 'user' } })],
}

/** A finished turn with an approval, a run of failures and findings, then a turn that still runs. */
export const EVENTFUL = [
  prompt('Clean the build'),
  asksToRun('a', 'rm -rf build'),
  decided('a'),
  result('a'),
  times(3, (i) => failed(`f${i}`, 'npm test', 'Cannot find module left-pad')),
  ran('b', 'npm install', 'added 1 package'),
  done('The build is clean.'),
  prompt('Now ship it'),
  bash('c', 'npm publish'),
]

export async function runningApp(options) {
  const user = newUser(options)
  const beckon = await driveBeckon(user)
  return {
    ...beckon,
    user,
    /** Starts a DSH session in a project of this name, with rows `stepMs` apart that lead up to now. */
    session(project, rows, stepMs = 0) {
      let stepsLeft = rows.flat().length
      const now = () => Date.now() - Math.max(0, stepsLeft--) * stepMs
      const log = dshLog(user.dshHome, { id: `session-${randomUUID()}`, cwd: `/srv/${project}`, now })
      log.write(...rows)
      return log
    },
    focusElsewhere: () =>
      beckon.app.evaluate(({ BaseWindow }) => {
        globalThis.elsewhere = new BaseWindow()
      }),
    clipboard: () => beckon.app.evaluate(({ clipboard }) => clipboard.readText()),
    windows: () =>
      beckon.app.evaluate(({ BrowserWindow, screen }) =>
        BrowserWindow.getAllWindows().map((window) => ({
          ...window.getBounds(),
          focused: window.isFocused(),
          workArea: screen.getPrimaryDisplay().workArea,
        })),
      ),
  }
}

/** Claude Code asks for an approval whose call it has not written to its transcript yet. */
export function hiddenApproval(user) {
  const seconds = (Date.now() - claude.START) / 1000 - 20
  const since = Date.now() - 10_000
  const status = {
    pid: process.pid,
    sessionId: claude.SESSION,
    startedAt: since,
    status: 'waiting',
    waitingFor: 'permission prompt',
    statusUpdatedAt: since,
  }
  for (const [folder, name, row] of [
    ['projects/-srv-shop', `${claude.SESSION}.jsonl`, claude.user(seconds, 'Tidy up')],
    ['sessions', `${process.pid}.json`, status],
  ]) {
    mkdirSync(join(user.home, '.claude', folder), { recursive: true })
    writeFileSync(join(user.home, '.claude', folder, name), `${JSON.stringify(row)}\n`)
  }
}

export const saved = (user, name) => JSON.parse(readFileSync(join(user.beckonHome, name), 'utf8'))

/** A server on loopback that keeps the headers of each request. */
export async function ownServer(status = 200) {
  const requests = []
  const server = createServer(({ headers }, response) => {
    requests.push(headers)
    response.writeHead(status, { connection: 'close' }).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close())
  return { url: `http://127.0.0.1:${server.address().port}/`, requests }
}

export const rowOf = (page, project) =>
  page.locator('.session').filter({ has: page.locator('.project').getByText(project, { exact: true }) })

export const button = (scope, name) => scope.getByRole('button', { name, exact: true })

export const shows = (locator, ...texts) =>
  eventually(async () => {
    const shown = await locator.innerText()
    for (const text of texts) expect(shown).toMatch(text)
  })

/** Does something that closes the popover, and so may never be heard to finish. */
export const closing = (page, act) => Promise.all([page.waitForEvent('close'), act().catch(() => {})])

export async function accessibilityViolations(page) {
  await page.evaluate(axe.source)
  const found = []
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }))
    found.push(
      ...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`)),
    )
  }
  return found
}
