import { cpSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { HOUR, SECOND } from '../../src/engine/time.ts'
import { LastViewed } from '../../src/main/popover/last-viewed.ts'
import { openSecret } from '../../src/main/secrets.ts'
import { FirstWatched } from '../../src/store/first-watched.ts'
import { Marks } from '../../src/store/marks.ts'
import { notesFile, readNotes } from '../../src/store/notes.ts'
import { SessionMemory } from '../../src/store/session-memory.ts'
import { settingsFile } from '../../src/store/settings.ts'
import { readShown } from '../../src/store/shown-notifications.ts'
import { tokensSpent } from '../../src/store/spending.ts'
import { readVisitedAlarms } from '../../src/store/visited-alarms.ts'
import { alertRecorder, phoneServer } from '../alerts/receivers.ts'
import { alertServiceOn } from '../alerts/support.ts'
import { fakeClock } from '../support/fake-clock.ts'
import { rootOf } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'

// The saved token is from a Linux with no keyring, so reading it needs nothing of Electron's.
vi.mock('electron', () => ({ safeStorage: {} }))

/** These folders are never edited. That of 0.1.0 was written by that release, from the logs beside it. */
const FROZEN = join(import.meta.dirname, '../fixtures/data-folders')
const WRITTEN_AT = Date.UTC(2026, 11, 1, 12)
const RELEASED = join(FROZEN, '0.1.0/data')

test('after an upgrade from 0.1.0, marks and the snooze hold, and only what was never delivered goes out', async () => {
  const home = scratchFolder()
  cpSync(join(FROZEN, '0.1.0'), home, { recursive: true })
  const { phone, titles } = await phoneServer()
  const { onAlert, alerts } = alertRecorder()
  writeFileSync(settingsFile(home), JSON.stringify({ phone, onAlert }))
  const { alertService, run, until, screen, problems } = await alertServiceOn(
    { paths: { config: home, data: join(home, 'data') } },
    { clock: fakeClock(WRITTEN_AT + HOUR), roots: [rootOf('dsh', join(home, 'dsh'), false)] },
  )
  expect(alertService.snoozedUntil()).toBe(WRITTEN_AT + 65 * SECOND + 2 * HOUR)
  alertService.snooze('off')
  await until(() => expect(titles()).toHaveLength(1))
  await run(40 * SECOND)
  expect([titles(), alerts(), problems()]).toEqual([['halfway needs you'], [], []])
  expect(screen().sort()).toEqual(['delivered dangerous', 'halfway dangerous'])
  const read = alertService.snapshot().sessions.find(({ id }) => id === 'read')
  expect(alertService.monitor.marks.timeOf('seen', read.episode)).toBe(WRITTEN_AT + 65 * SECOND)
})

test('the notes, spending, visits and saved token of 0.1.0 open whole', async () => {
  expect(readNotes(notesFile(RELEASED, 'dsh:read')).notes).toMatchObject([{ now: 'Fixing the tests' }])
  expect(tokensSpent(RELEASED, new Date(2026, 11, 1, 12).getTime())).toBe(1234)
  expect(new LastViewed(RELEASED).lastLooked('dsh:read')).toBe(WRITTEN_AT + 73 * SECOND)
  expect(await openSecret(RELEASED, 'phone', 'https://ntfy.example').read()).toBe('tk_example')
})

test('the records that let delivery survive a restart open whole', () => {
  const folder = join(FROZEN, 'delivery')
  const now = WRITTEN_AT + HOUR
  const firstWatched = new FirstWatched(folder)
  expect(firstWatched.add(['dsh /home/me/.dsh', 'ssh build-box'], now)).toBe(false)
  expect(firstWatched.timeOf('ssh build-box')).toBe(WRITTEN_AT)
  expect([...readShown(folder).values()]).toEqual(['0123456789abcdef0123456789abcdef :1.42', 'closed'])
  expect(new SessionMemory(folder).recall('dsh:shop', now)).toMatchObject({
    behindBy: 900_000,
    troubles: { 'model@1': 'dsh:shop/erroring/retries@2' },
  })
  const marks = new Marks(folder)
  marks.reload(now)
  expect(marks.timeOf('exited', `dsh:shop@${WRITTEN_AT}`)).toBe(WRITTEN_AT + SECOND)
})

test('the alarms that `go` has led to open whole', () => {
  expect(readVisitedAlarms(join(FROZEN, 'go'))).toEqual({ at: WRITTEN_AT, episodes: ['first', 'second'] })
})
