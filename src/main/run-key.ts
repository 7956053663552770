import type { App } from 'electron'
import type { LoginItem } from '../os/login-item.ts'

/**
 * Start at login on Windows. Electron quotes each argument itself (FormatCommandLineString in its browser_win.cc),
 * although its documentation still says to. An entry that Beckon 0.1.0 quoted twice is written again.
 */
export function runKeyEntry(
  app: Pick<App, 'getLoginItemSettings' | 'setLoginItemSettings'>,
  path: string,
  args: string[],
): LoginItem {
  const isSetWith = (args: string[]) => app.getLoginItemSettings({ path, args }).openAtLogin
  const set = (openAtLogin: boolean) => app.setLoginItemSettings({ path, args, openAtLogin })
  if (args.length > 0 && isSetWith(args.map((arg) => `"${arg}"`))) set(true)
  return { isOn: () => isSetWith(args), set }
}
