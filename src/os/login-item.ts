import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { APP_ID, APP_NAME } from './identity.ts'
import { escapeMarkup } from './markup.ts'

export interface LoginItem {
  isOn(): boolean
  set(on: boolean): void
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

/** For macOS, whose own login items take no arguments and may ignore an app that is not notarized. */
export function launchAgent(command: readonly string[], variables: Record<string, string>): LoginItem {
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
  return fileItem(join(homedir(), 'Library', 'LaunchAgents', `${APP_ID}.plist`), text)
}
