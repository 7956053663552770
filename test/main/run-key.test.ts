import { expect, it } from 'vitest'
import { runKeyEntry } from '../../src/main/run-key.ts'

const [ELECTRON, FOLDER] = [String.raw`C:\npm\electron.exe`, String.raw`C:\Zoë O\beckon`]

/** Writes and compares the Run value as Electron 45's browser_win.cc and command_line_util_win.cc do. */
function windowsApp(value = undefined) {
  const quote = (arg) => (/[ \\"]/.test(arg) ? `"${arg.replaceAll('"', '\\"')}"` : arg)
  const format = ({ path, args }) => [`"${path}"`, ...args.map(quote)].join(' ')
  return {
    value: () => value,
    getLoginItemSettings: (options) => ({ openAtLogin: value === format(options) }),
    setLoginItemSettings(options) {
      value = options.openAtLogin ? format(options) : undefined
    },
  }
}

it('quotes the app’s folder once in Windows’ Run key', () => {
  const app = windowsApp()
  const item = runKeyEntry(app, ELECTRON, [FOLDER])
  expect(item.isOn()).toBe(false)
  item.set(true)
  expect([item.isOn(), app.value()]).toEqual([true, `"${ELECTRON}" "${FOLDER}"`])
})

it('mends a Run value that was quoted twice', () => {
  const app = windowsApp(`"${ELECTRON}" "\\"${FOLDER}\\""`)
  expect(runKeyEntry(app, ELECTRON, [FOLDER]).isOn()).toBe(true)
  expect(app.value()).toBe(`"${ELECTRON}" "${FOLDER}"`)
})
