import { expect, it } from 'vitest'
import { phoneServer } from '../alerts/receivers.ts'
import { newUser, startBeckon } from '../desktop/support/app.ts'
import { recordNotifications } from '../desktop/support/notifications.ts'
import { playRecording } from '../desktop/support/recording.ts'
import { eventually, until } from '../desktop/support/until.ts'
import { dshLog } from '../support/dsh-log.ts'
import { done, prompt } from '../support/dsh-rows.ts'
import { CLIENTS, swaymsg } from './support.ts'

async function beckonWithPhone(env) {
  const rings = []
  const { phone } = await phoneServer((response) => {
    rings.push(Date.now())
    response.end('{}')
  })
  const user = newUser({ settings: { phone }, env })
  return { user, rings, ...(await startBeckon(user)) }
}

// The compositor's clock cannot be set, so the two minutes are real, and all three apps share them.
it('rings the phone two minutes after the last input, or without that wait where the compositor does not tell', async () => {
  const notifications = await recordNotifications(process.env)
  const [native, xwayland, untold] = await Promise.all(
    [CLIENTS.xdg_shell, CLIENTS.xwayland, { ...CLIENTS.xwayland, WAYLAND_DISPLAY: 'absent' }].map(
      beckonWithPhone,
    ),
  )
  const lastInputAt = Date.now()
  await swaymsg('seat - cursor move 1 0')

  for (const { user } of [native, xwayland, untold]) {
    playRecording(user.dshHome, 'dsh/approval-force-push-pending').toEnd()
  }
  await eventually(async () => expect(await notifications()).toHaveLength(3))

  // A short turn is told only to a user who is not known to be at the keyboard.
  for (const [name, { user }] of Object.entries({ native, xwayland, untold })) {
    dshLog(user.dshHome, { cwd: `/srv/${name}` }).write(prompt(), done())
  }
  await until(() => untold.rings.length > 0, 60_000)
  const titles = (await notifications()).map(({ title }) => title)
  expect(titles.filter((title) => !title.includes('shop-api'))).toEqual([expect.stringContaining('untold')])

  for (const { rings } of [native, xwayland]) {
    await until(() => rings.length > 0, 150_000)
    expect(rings[0] - lastInputAt).toBeGreaterThanOrEqual(120_000)
  }
})
