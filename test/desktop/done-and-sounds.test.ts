import { readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, it } from 'vitest'
import { dshLog } from '../support/dsh-log.ts'
import { asksToRun, done, prompt } from '../support/dsh-rows.ts'
import { scratchFolder } from '../support/scratch.ts'
import { button, runningApp, saved } from './popover-support.ts'
import { newUser, startBeckon } from './support/app.ts'
import { ownDesktop } from './support/own-desktop.ts'
import { eventually } from './support/until.ts'

it('tells done from blocked by shape and sound, keeps quiet in Do Not Disturb, and shows a snooze', async (context) => {
  const desktop = await ownDesktop(context)
  await Promise.all([desktop.startDaemon(), desktop.startPanel()])
  // A test machine has no sound card, so this player only notes what it is given.
  const bin = scratchFolder()
  writeFileSync(join(bin, 'paplay'), '#!/bin/sh\necho "$1" >> "$0.log"', { mode: 0o755 })
  writeFileSync(join(bin, 'paplay.log'), '')
  const played = () =>
    readFileSync(join(bin, 'paplay.log'), 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((file) => basename(file))
  const user = newUser({ env: { ...desktop.env, PATH: `${bin}:${process.env.PATH}` } })
  const { tray } = await startBeckon(user)
  const images = []
  const showsNewBlueIcon = async () => {
    await eventually(async () =>
      expect([await tray.colour(), images.includes(await tray.image())]).toEqual(['blue', false]),
    )
    images.push(await tray.image())
  }

  // A short turn would end silently, since the user has only just come to this desktop.
  let age = 60_000
  const log = dshLog(user.dshHome, { id: 'a', now: () => Date.now() - age })
  log.write(prompt())
  age = 0
  log.write(done())
  await showsNewBlueIcon()
  await eventually(() => expect(played()).toEqual(['complete.oga']))

  dshLog(user.dshHome, { id: 'b' }).write(prompt(), asksToRun('c', 'npm install'))
  await showsNewBlueIcon()
  await eventually(() => expect(played()).toEqual(['complete.oga', 'message-new-instant.oga']))

  await desktop.run('dunstctl', 'set-paused', 'true')
  dshLog(user.dshHome, { id: 'c' }).write(prompt(), asksToRun('c', 'npm update'))
  await eventually(async () => expect(await desktop.run('dunstctl', 'count', 'waiting')).toBe('3'))
  await tray.choose('For 30 minutes')
  await showsNewBlueIcon()

  dshLog(user.dshHome, { id: 'd' }).write(prompt(), asksToRun('c', 'git reset --hard'))
  await eventually(() => expect(played().slice(2)).toEqual(['dialog-warning.oga']))
})

it('has a switch for done, which follows waiting until it is set, and one for each sound', async () => {
  const beckon = await runningApp({ settings: { notify: { waiting: false } } })
  const page = await beckon.openPopover()
  await button(page, 'Settings').click()
  await page.getByRole('switch', { name: 'Done', exact: true, checked: false }).click()
  await page.getByRole('switch', { name: 'When a turn is done', checked: true }).click()
  await eventually(() =>
    expect(saved(beckon.user, 'settings.json')).toEqual({
      notify: { waiting: false, done: true },
      sounds: { done: false },
    }),
  )
})
