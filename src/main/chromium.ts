import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, Menu } from 'electron'

/** Keeps Chromium's files in the data folder, off the network and off the GPU. Must precede `ready`. */
export function confineChromium(dataFolder: string): void {
  // The single-instance lock lives here too, so each BECKON_HOME has an instance of its own.
  const profile = join(dataFolder, 'electron')
  mkdirSync(profile, { recursive: true, mode: 0o700 })
  app.setPath('userData', profile)

  // No name resolves. The phone and remotes are not affected: they go through Node and ssh.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND')
  app.commandLine.appendSwitch('no-proxy-server')
  app.commandLine.appendSwitch('disable-background-networking')
  app.commandLine.appendSwitch('disable-component-update')
  app.on('session-created', (session) => {
    session.setSpellCheckerEnabled(false)
    session.setSpellCheckerLanguages([])
  })

  // A small page of text needs no GL, and an emulated one costs 10 MB.
  app.disableHardwareAcceleration()
  app.commandLine.appendSwitch('disable-software-rasterizer')

  // On macOS the menu is what makes copy and paste work.
  if (process.platform !== 'darwin') Menu.setApplicationMenu(null)
}
