import type { Run } from '../run.ts'
import { type Desktop, fillsItsWindow, type TerminalLocation, ttyOf } from './terminal-location.ts'

const OSASCRIPT = '/usr/bin/osascript'
/** Ending osascript would take away the Automation prompt before the user has read it. */
const PROMPT_LIMIT_MS = 120_000
const BUNDLE = /^(\/.*?\.app)\/Contents\//

/** Needs no permission, unlike anything that asks the app itself. */
const FRONT_PID =
  "ObjC.import('AppKit'); $.NSWorkspace.sharedWorkspace.frontmostApplication.processIdentifier"

/** By the bundle's name. Each selects the tab whose tty is its argument. macOS asks the user the first time. */
const SELECT_TAB: Record<string, string> = {
  'Terminal.app': `on run {wanted}
    tell application id "com.apple.Terminal"
      repeat with aWindow in windows
        repeat with aTab in tabs of aWindow
          if tty of aTab is wanted then
            set selected of aTab to true
            set miniaturized of aWindow to false
            set frontmost of aWindow to true
            return
          end if
        end repeat
      end repeat
    end tell
  end run`,
  'iTerm.app': `on run {wanted}
    tell application id "com.googlecode.iterm2"
      repeat with aWindow in windows
        repeat with aTab in tabs of aWindow
          repeat with aSession in sessions of aTab
            if tty of aSession is wanted then
              select aSession
              select aTab
              select aWindow
              return
            end if
          end repeat
        end repeat
      end repeat
    end tell
  end run`,
}

export function macosDesktop(run: Run): Desktop {
  return {
    async raise(location) {
      const bundle = appOf(location)?.command[0]?.match(BUNDLE)?.[1]
      if (!bundle) return false
      const script = SELECT_TAB[bundle.split('/').at(-1) ?? '']
      const tty = ttyOf(location)
      if (script && tty) await run(OSASCRIPT, ['-e', script, tty], { timeoutMs: PROMPT_LIMIT_MS })
      return (await run('/usr/bin/open', ['-a', bundle])) !== undefined
    },
    async hasFocus(location) {
      const app = appOf(location)
      const front = app && Number(await run(OSASCRIPT, ['-l', 'JavaScript', '-e', FRONT_PID]))
      if (!app || !front) return undefined
      if (front !== app.pid) return false
      return fillsItsWindow(location, app, 1) ? true : undefined
    },
  }
}

/** The farthest ancestor in a bundle, since helpers and interpreters on the way live in bundles too. */
const appOf = ({ chain }: TerminalLocation) => chain.findLast(({ command }) => BUNDLE.test(command[0] ?? ''))
