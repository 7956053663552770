import type { LaunchWords } from '../en/launch.ts'

export const zh: LaunchWords = {
  downloading: '正在下载托盘所需的 Electron，仅需一次。',
  unsigned: (why) => `无法显示通知：应用签名失败（${why}）。`,
  watchingInstead: (why) => `改在此终端中监视，因为${why}`,
  noDemo: (why) => `无法运行演示，因为${why}`,
  noDisplay: '没有可显示托盘的图形界面。',
  deadDisplay: '图形界面没有响应。',
  noElectron: '未安装 Electron。请连同对等依赖重新安装 Beckon。',
  noElectronAt: (path) => `在 ${path} 找不到 Electron。请检查 ELECTRON_OVERRIDE_DIST_PATH。`,
  downloadFailed: (why) =>
    `无法下载 Electron（${why}）。如果网络受限，请设置 HTTPS_PROXY 或 ELECTRON_MIRROR。`,
  cannotRun: (why) => `无法启动 Electron（${why}）。`,
  noLibrary: (library) => `缺少 Electron 所需的 ${library}。`,
  noSandbox: (command) => `系统不允许 Electron 建立沙箱。如需允许，请运行：${command}`,
}
