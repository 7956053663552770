import { runProgram } from './run.ts'

const THEME_FOLDER = '/usr/share/sounds/freedesktop/stereo'

const daemonProperty = (owner: string, name: string) => [
  '--session',
  '--print-reply',
  '--dest=org.freedesktop.Notifications',
  '/org/freedesktop/Notifications',
  'org.freedesktop.DBus.Properties.Get',
  `string:${owner}`,
  `string:${name}`,
]

/** No standard tells of Do Not Disturb, so GNOME, Xfce, KDE and dunst are each asked in their own way. */
const DO_NOT_DISTURB: [program: string, args: string[], answerWhenOn: string][] = [
  ['gsettings', ['get', 'org.gnome.desktop.notifications', 'show-banners'], 'false'],
  ['xfconf-query', ['-c', 'xfce4-notifyd', '-p', '/do-not-disturb'], 'true'],
  ['dbus-send', daemonProperty('org.freedesktop.Notifications', 'Inhibited'), 'true'],
  ['dbus-send', daemonProperty('org.dunstproject.cmd0', 'paused'), 'true'],
]

async function isDoNotDisturbOn(): Promise<boolean> {
  for (const [program, args, answerWhenOn] of DO_NOT_DISTURB) {
    if ((await runProgram(program, args))?.trim().endsWith(answerWhenOn)) return true
  }
  return false
}

/** Plays a sound of the standard theme, such as `complete`. Electron's Linux notifications have none of their own. */
export async function playThemeSound(name: string, isCritical: boolean): Promise<void> {
  if (!isCritical && (await isDoNotDisturbOn())) return
  const file = `${THEME_FOLDER}/${name}.oga`
  if ((await runProgram('paplay', [file])) === undefined) await runProgram('pw-play', [file])
}
