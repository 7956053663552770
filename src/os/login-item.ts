import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { APP_ID, APP_NAME } from './identity.ts'
import { escapeMarkup } from './markup.ts'
import { type Run, runProgram } from './run.ts'

export interface LoginItem {
  isOn(): boolean | Promise<boolean>
  set(on: boolean): void | Promise<void>
}

function fileItem(file: string, text: string, switchedOff?: RegExp): LoginItem {
  return {
    isOn: () => existsSync(file) && !switchedOff?.test(readFileSync(file, 'utf8')),
    set(on) {
      if (!on) return rmSync(file, { force: true })
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, text)
    },
  }
}

/** A desktop entry is unescaped as a string first, then split into words, and `%` opens a field code. */
function quoteForExec(word: string): string {
  const quoted = `"${word.replace(/["`$\\]/g, '\\$&')}"`
  return quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%')
}

export function autostartEntry(command: readonly string[], icon: string): LoginItem {
  const config = process.env.XDG_CONFIG_HOME || join(homedir(), '.config')
  const text = `[Desktop Entry]
Type=Application
Name=${APP_NAME}
Exec=${command.map(quoteForExec).join(' ')}
Icon=${icon}
`
  // A desktop's own settings switch an entry off with one of these, and leave the file.
  const switchedOff = /^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)/m
  return fileItem(join(config, 'autostart', 'beckon.desktop'), text, switchedOff)
}

/** Prints the SMAppServiceStatus of the launch agent whose file is the argument. */
const AGENT_STATUS =
  "ObjC.import('ServiceManagement'); function run([file]) { return $.SMAppService.statusForLegacyURL($.NSURL.fileURLWithPath(file)) }"
/** SMAppServiceStatusRequiresApproval: the user has switched it off in System Settings, which leaves the file. */
const REQUIRES_APPROVAL = 2
const LOGIN_ITEMS_SETTINGS = 'x-apple.systempreferences:com.apple.LoginItems-Settings.extension'

/** For macOS, whose own login items take no arguments and may ignore an app that is not notarized. */
export function launchAgent(
  command: readonly string[],
  variables: Record<string, string>,
  run: Run = runProgram,
): LoginItem {
  const string = (text: string) => `<string>${escapeMarkup(text)}</string>`
  const environment = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${string(value)}`)
  const text = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${string(APP_ID)}
  <key>ProgramArguments</key><array>${command.map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${environment.join('')}</dict>
  <key>ProcessType</key>${string('Interactive')}
  <key>RunAtLoad</key><true/>
</dict>
</plist>
`
  const file = join(homedir(), 'Library', 'LaunchAgents', `${APP_ID}.plist`)
  const item = fileItem(file, text)
  const isBlocked = async () =>
    Number(await run('/usr/bin/osascript', ['-l', 'JavaScript', '-e', AGENT_STATUS, file])) ===
    REQUIRES_APPROVAL
  return {
    isOn: async () => item.isOn() && !(await isBlocked()),
    async set(on) {
      item.set(on)
      // Only the user can undo that, and only there.
      if (on && (await isBlocked())) await run('/usr/bin/open', [LOGIN_ITEMS_SETTINGS])
    },
  }
}
