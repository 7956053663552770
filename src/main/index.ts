import { app } from 'electron'
import { beckonPaths } from '../store/paths.ts'
import { loadSettings } from '../store/settings.ts'
import { trayWords } from '../text/tray.ts'
import { messageOf } from '../util/errors.ts'
import { confineChromium } from './chromium.ts'
import { enterDemoHome } from './demo/home.ts'
import { languageOf } from './language.ts'
import { claimIdentity } from './system-identity.ts'
import { runTrayApp } from './tray-app.ts'

const savedWords = () => trayWords(languageOf(loadSettings(beckonPaths().config).settings))

async function main(): Promise<void> {
  const demoHome = process.argv.includes('--demo') ? enterDemoHome() : undefined
  const paths = beckonPaths()
  confineChromium(paths.data)
  claimIdentity()
  if (!app.requestSingleInstanceLock()) {
    console.log(savedWords().alreadyRunning)
    return app.quit()
  }
  // Without a listener, closing the popover would quit the app.
  app.on('window-all-closed', () => {})
  await app.whenReady()
  await runTrayApp(paths, demoHome)
}

// Not awaited: Electron holds `ready` back until this module has finished.
main().catch((error) => {
  console.error(savedWords().cannotStart(messageOf(error)))
  app.exit(1)
})
