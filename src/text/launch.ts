import type { Language, Translated } from './language.ts'

const en = {
  downloading: 'Downloading Electron, which the tray needs. This happens once.',
  unsigned: (why: string) => `Notifications will not work: the app could not be signed (${why}).`,
  watchingInstead: (why: string) => `Watching in this terminal, since ${why}`,
  noDemo: (why: string) => `The demo cannot run, since ${why}`,
  noDisplay: 'there is no display for the tray.',
  deadDisplay: 'the display does not answer.',
  noElectron: 'Electron is not installed. Reinstall Beckon with its peer dependencies.',
  noElectronAt: (path: string) => `there is no Electron at ${path}. Check ELECTRON_OVERRIDE_DIST_PATH.`,
  downloadFailed: (why: string) => `Electron could not be downloaded (${why}).`,
  cannotRun: (why: string) => `Electron could not be started (${why}).`,
  noLibrary: (library: string) => `Electron needs ${library}, which is not installed.`,
  noSandbox: (command: string) =>
    `this system does not let Electron set up its sandbox. To allow it: ${command}`,
}

export type LaunchWords = typeof en

const WORDS: Translated<LaunchWords> = {
  en,
  zh: {
    downloading: '正在下载托盘所需的 Electron，仅需一次。',
    unsigned: (why) => `无法显示通知：应用签名失败（${why}）。`,
    watchingInstead: (why) => `改在此终端中监视，因为${why}`,
    noDemo: (why) => `无法运行演示，因为${why}`,
    noDisplay: '没有可显示托盘的图形界面。',
    deadDisplay: '图形界面没有响应。',
    noElectron: '未安装 Electron。请连同对等依赖重新安装 Beckon。',
    noElectronAt: (path) => `在 ${path} 找不到 Electron。请检查 ELECTRON_OVERRIDE_DIST_PATH。`,
    downloadFailed: (why) => `无法下载 Electron（${why}）。`,
    cannotRun: (why) => `无法启动 Electron（${why}）。`,
    noLibrary: (library) => `缺少 Electron 所需的 ${library}。`,
    noSandbox: (command) => `系统不允许 Electron 建立沙箱。如需允许，请运行：${command}`,
  },
  fr: {
    downloading: 'Téléchargement d’Electron, nécessaire à l’icône. Cela n’arrive qu’une fois.',
    unsigned: (why) =>
      `Les notifications ne fonctionneront pas : l’application n’a pas pu être signée (${why}).`,
    watchingInstead: (why) => `Surveillance dans ce terminal, car ${why}`,
    noDemo: (why) => `La démo ne peut pas démarrer, car ${why}`,
    noDisplay: 'il n’y a pas d’affichage pour l’icône.',
    deadDisplay: 'l’affichage ne répond pas.',
    noElectron: 'Electron n’est pas installé. Réinstallez Beckon avec ses dépendances homologues.',
    noElectronAt: (path) => `Electron est introuvable à ${path}. Vérifiez ELECTRON_OVERRIDE_DIST_PATH.`,
    downloadFailed: (why) => `Electron n’a pas pu être téléchargé (${why}).`,
    cannotRun: (why) => `Electron n’a pas pu être lancé (${why}).`,
    noLibrary: (library) => `Electron a besoin de ${library}, qui n’est pas installé.`,
    noSandbox: (command) =>
      `ce système empêche Electron de créer son bac à sable. Pour l’autoriser : ${command}`,
  },
}

export const launchWords = (language: Language): LaunchWords => WORDS[language]
