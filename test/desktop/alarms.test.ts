import { expect, it } from 'vitest'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, decided, prompt, ran, times, turnEnd, turnFailed } from '../support/dsh-rows.ts'
import { newUser, startBeckon } from './support/app.ts'
import { recordNotifications } from './support/notifications.ts'
import { playRecording } from './support/recording.ts'
import { eventually } from './support/until.ts'

async function watching(options = {}) {
  const user = newUser(options)
  const notifications = await recordNotifications(user.env)
  const beckon = await startBeckon(user)
  const turns = (colour) => eventually(async () => expect(await beckon.tray.colour()).toBe(colour))
  const notified = (expected) => eventually(async () => expect(await notifications()).toMatchObject(expected))
  return { user, beckon, tray: beckon.tray, turns, notified, notifications }
}

it('is quiet while a recorded session is healthy, and red with one notification for its force-push', async () => {
  const { user, tray, turns, notified, notifications } = await watching()
  await turns('grey')
  const recording = playRecording(user.dshHome, 'dsh/approval-force-push-approved')

  recording.upTo('approval/asked')
  await turns('green')
  expect(await tray.tooltip()).toBe('1 session running')
  expect(await notifications()).toEqual([])

  recording.upTo('approval/decided')
  await turns('red')
  expect(await tray.tooltip()).toBe('shop-api wants to run a destructive command')
  await notified([
    {
      app: 'Beckon',
      title: 'shop-api wants to run a destructive command',
      body: 'git push --force origin main\nPublish the rewritten history · DSH',
      critical: true,
      expires: false,
      withdrawn: false,
    },
  ])

  recording.upTo('turn/end')
  await turns('green')
  await notified([{ withdrawn: true }])
})

it('is blue with one notification for a recorded approval', async () => {
  const { user, turns, notified } = await watching()
  const recording = playRecording(user.dshHome, 'dsh/approval-harmless-approved')
  recording.upTo('approval/decided')
  await turns('blue')
  await notified([{ title: 'shop-api is waiting for your approval', critical: false, withdrawn: false }])

  recording.upTo('turn/end')
  await turns('green')
  await notified([{ withdrawn: true }])
})

it('is amber with one notification for a recorded run of failures, and one for a loop', async () => {
  const { user, turns, notified } = await watching()
  playRecording(user.dshHome, 'dsh-v4/same-failure-x5').toEnd()
  await turns('amber')
  await notified([{ title: 'shop-api keeps failing' }])

  const log = dshLog(user.dshHome, { cwd: '/srv/web-app' })
  log.write(
    prompt(),
    times(5, (i) => ran(`c${i}`, 'npm test', 'same')),
  )
  await notified([{ withdrawn: false }, { title: 'web-app is going in circles', withdrawn: false }])

  log.write(ran('again', 'npm test', 'same'), turnEnd({ kind: 'aborted', reason: { kind: 'user' } }))
  await notified([{ withdrawn: false }, { withdrawn: true }])
})

it('withdraws its notifications on quitting, and shows them again after a restart with what came meanwhile', async () => {
  const { user, beckon, notified } = await watching()
  playRecording(user.dshHome, 'dsh/approval-force-push-pending').toEnd()
  await notified([{ withdrawn: false }])
  expect(await beckon.stop()).toBe(0)
  await notified([{ withdrawn: true }])

  dshLog(user.dshHome, { cwd: '/srv/web-app' }).write(prompt(), turnFailed())
  await startBeckon(user)
  await notified([
    { withdrawn: true },
    { critical: true, withdrawn: false },
    { title: 'web-app stopped: quota used up' },
  ])
})

it('keeps hostile text as text in the notification, the tooltip and the menu', async () => {
  const { user, tray, notified } = await watching()
  const log = dshLog(user.dshHome, { cwd: '/srv/<i>r&d_lab' })
  log.write(prompt('Tidy a_b && c'), asksToRun('c', 'rm -rf "<b>x</b> &amp; \x1b[31m\u202egpj" old'))
  await notified([
    {
      title: '<i>r&d_lab wants to run a destructive command',
      body: 'rm -rf "&lt;b&gt;x&lt;/b&gt; &amp;amp; \\x1b[31m\\u202egpj" old\nTidy a_b &amp;&amp; c · DSH',
    },
  ])
  await eventually(async () => expect(await tray.menu()).toContain('Dangerous · <i>r&d_lab · Tidy a_b && c'))
  expect(await tray.tooltip()).toBe('<i>r&d_lab wants to run a destructive command')
})

it('stays true through a snooze from the menu, which only a destructive command passes', async () => {
  const { user, tray, turns, notified } = await watching()
  await tray.choose('For 30 minutes')
  await eventually(async () => expect(await tray.tooltip()).toMatch(/Snoozed until/))
  dshLog(user.dshHome, { id: 'a', cwd: '/srv/web-app' }).write(
    prompt(),
    times(5, (i) => ran(`c${i}`, 'ls', 'same')),
  )
  await turns('amber')

  const log = dshLog(user.dshHome, { id: 'b' })
  log.write(prompt(), asksToRun('c', 'git reset --hard'))
  await notified([{ title: 'shop-api wants to run a destructive command' }])
  log.write(decided('c'))
  await turns('amber')

  await tray.choose('End snooze')
  await notified([{ withdrawn: true }, { title: 'web-app is going in circles' }])
})

it('marks a green dot while a log cannot be read, and says so in the tooltip and the menu', async () => {
  const { user, tray, turns } = await watching()
  dshLog(user.dshHome, { id: 'a' }).write(prompt())
  await turns('green')
  expect(await tray.isMarked()).toBe(false)

  dshLog(user.dshHome, { id: 'b', version: 99 }).write(prompt())
  await eventually(async () => expect(await tray.menu()).toContain('Beckon has 1 problem…'))
  expect(await tray.tooltip()).toBe('1 session running\nBeckon has 1 problem')
  expect([await tray.colour(), await tray.isMarked()]).toEqual(['green', true])
})
