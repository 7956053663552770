import { sandboxArguments } from '../os/electron-binary.ts'
import { APP_FOLDER } from './assets.ts'

/** What starts this app again. */
export function ownCommand(): { program: string; args: string[] } {
  // A bare Electron must be told which app to run.
  if (process.defaultApp) return { program: process.execPath, args: [APP_FOLDER, ...sandboxArguments()] }
  // An AppImage is mounted at a new path each time.
  return { program: process.env.APPIMAGE ?? process.execPath, args: sandboxArguments() }
}
