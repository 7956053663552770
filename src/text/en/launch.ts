export const en = {
  downloading: 'Downloading Electron, which the tray needs. This happens once.',
  unsigned: (why: string) => `Notifications will not work: the app could not be signed (${why}).`,
  watchingInstead: (why: string) => `Watching in this terminal, since ${why}`,
  noDemo: (why: string) => `The demo cannot run, since ${why}`,
  noDisplay: 'there is no display for the tray.',
  deadDisplay: 'the display does not answer.',
  noElectron: 'Electron is not installed. Reinstall Beckon with its peer dependencies.',
  noElectronAt: (path: string) => `there is no Electron at ${path}. Check ELECTRON_OVERRIDE_DIST_PATH.`,
  downloadFailed: (why: string) =>
    `Electron could not be downloaded (${why}). Behind a firewall, set HTTPS_PROXY or ELECTRON_MIRROR.`,
  cannotRun: (why: string) => `Electron could not be started (${why}).`,
  noLibrary: (library: string) => `Electron needs ${library}, which is not installed.`,
  noSandbox: (command: string) =>
    `this system does not let Electron set up its sandbox. To allow it: ${command}`,
}

export type LaunchWords = typeof en
