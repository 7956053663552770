# Must match APP_ID in src/os/identity.ts: Windows shows notifications only for the id on the shortcut.
appId: app.beckon.tray
productName: Beckon
directories:
  output: release
  buildResources: assets
# Every library is bundled into dist/.
files:
  - dist
  - assets
  - LICENSE
  - '!node_modules'
  # Bytecode for the user's Node, which only the command's own copy uses.
  - '!dist/*.bin'
# Windows reads a notification's icon by its path.
asarUnpack:
  - assets/notification
afterPack: scripts/pack-command.mjs
npmRebuild: false
publish: null
extraMetadata:
  desktopName: beckon.desktop

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Beckon has no cookies, and encrypting them would ask for the keychain at each start.
  enableCookieEncryption: false

mac:
  target: dmg
  icon: assets/icon.icns
  category: public.app-category.developer-tools
  # Notifications need a signature. An ad-hoc one does not go with the hardened runtime.
  identity: '-'
  hardenedRuntime: false
  extendInfo:
    LSUIElement: true
    NSUserNotificationAlertStyle: alert
    NSAppleEventsUsageDescription: Beckon brings the terminal of a session to the front.
    NSLocalNetworkUsageDescription: Beckon connects to the machines and servers that you name in its settings.

win:
  target: nsis
  icon: assets/icon.ico
nsis:
  createDesktopShortcut: false

linux:
  target: [AppImage, deb]
  icon: assets/icon.png
  category: Development
  # `beckon` is the command's name.
  executableName: beckon-tray
  syncDesktopName: true
  # A deb also needs a homepage. It is taken from a GitHub `origin`, or from -c.extraMetadata.homepage.
  maintainer: The Beckon authors
appImage:
  # The default turns Chromium's sandbox off for everyone.
  executableArgs: []
