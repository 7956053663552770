export const APP_NAME = 'Beckon'

/** The bundle id on macOS and the app id on Windows. `appId` in electron-builder.yml must be the same. */
export const APP_ID = 'app.beckon.tray'
