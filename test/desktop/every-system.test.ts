/** The GitHub workflow runs this file on macOS and Windows too, so it may use no tool of a Linux desktop. */
import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { _electron } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { ownBundle } from '../../src/os/bundle.ts'
import { sandboxArguments } from '../../src/os/electron-binary.ts'
import { electronPath, newUser } from './support/app.ts'
import { playRecording } from './support/recording.ts'
import { eventually } from './support/until.ts'

/** The program that the `beckon` command would start. */
async function programFor(user) {
  const electron = await electronPath()
  if (process.platform !== 'darwin') return electron
  return ownBundle({ electron, appFolder: resolve('.'), version: '0.0.0' }, user.beckonHome)
}

/** Runs inside the app. No system lets a test read another program's icon in the same way. */
function recordDotColour({ Tray, nativeImage }) {
  const { setImage } = Tray.prototype
  Tray.prototype.setImage = function (path) {
    setImage.call(this, path)
    const pixels = nativeImage.createFromPath(path).toBitmap().toString('hex').match(/.{8}/g)
    // The red of the dot, as blue, green, red and alpha.
    globalThis.isRed = pixels.includes('5e3ff4ff')
  }
}

test('the app starts, and a recorded approval turns its dot red until it is answered', async () => {
  const user = newUser()
  for (const name of ['Local', 'Roaming']) mkdirSync(join(user.home, 'AppData', name), { recursive: true })
  const app = await _electron.launch({
    executablePath: await programFor(user),
    args: [resolve('.'), ...sandboxArguments()],
    env: { ...user.env, USERPROFILE: user.home },
  })
  onTestFinished(() => app.close())
  await app.evaluate(recordDotColour)
  const isRed = () => app.evaluate(() => globalThis.isRed)

  const recording = playRecording(user.dshHome, 'dsh/approval-force-push-approved')
  recording.upTo('approval/decided')
  await eventually(async () => expect(await isRed()).toBe(true))
  recording.toEnd()
  await eventually(async () => expect(await isRed()).toBe(false))
})
