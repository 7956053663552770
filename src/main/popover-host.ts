import { existsSync } from 'node:fs'
import { app, shell } from 'electron'
import { goToSession } from '../alerts/go-to-session.ts'
import type { AlertService } from '../alerts/types.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { writeTextFile } from '../store/json-file.ts'
import type { BeckonPaths } from '../store/paths.ts'
import { type SettingsPatch, settingsFile } from '../store/settings.ts'
import { trayWords } from '../text/tray.ts'
import { asset } from './assets.ts'
import { demoStarter } from './demo/start.ts'
import { languageOf } from './language.ts'
import type { Notifications } from './notifications.ts'
import type { PopoverHost } from './popover/host.ts'
import { systemLoginItem } from './start-at-login.ts'

interface HostParts extends Pick<PopoverHost, 'trayBounds' | 'phoneToken' | 'sidecarKey'> {
  alertService: AlertService
  paths: BeckonPaths
  notifications: Notifications
  isDemo: boolean
}

function throwIfAny(problem: Problem | undefined): void {
  if (problem) throw new Error(problem.detail ?? problem.code)
}

/** The store checks the result against the schema before it saves anything. */
const patchOf = (path: readonly string[], value: unknown) =>
  path.reduceRight((inner, key) => ({ [key]: inner }), value) as SettingsPatch

async function openInEditor(file: string): Promise<void> {
  if (!existsSync(file)) throwIfAny(writeTextFile(file, '{}\n'))
  const failure = await shell.openPath(file)
  if (failure) shell.showItemInFolder(file)
}

export function createHost({ alertService, paths, notifications, isDemo, ...given }: HostParts): PopoverHost {
  const language = () => languageOf(alertService.settings())
  // The demo leaves the user's login items alone, and starts no further demo.
  const loginItem = isDemo ? undefined : systemLoginItem()
  const startDemo = isDemo ? undefined : demoStarter()
  return {
    ...given,
    dataFolder: paths.data,
    language,
    snapshot: () => alertService.snapshot(),
    subscribe(listener) {
      const stops = (['snapshot', 'settings', 'snooze'] as const).map((name) =>
        alertService.on(name, listener),
      )
      return () => {
        for (const stop of stops) stop()
      }
    },
    onChange: (listener) => alertService.on('change', listener),
    markSeen: (episodes) => alertService.markSeen(episodes),
    dismiss: (episode) => alertService.dismiss(episode),
    // The demo's session has no process, and must not be taken for one of the user's.
    goToSession: async (session) =>
      !isDemo && goToSession(session, { openLink: (url) => shell.openExternal(url) }),
    snoozedUntil: () => alertService.snoozedUntil(),
    snooze: (choice) => alertService.snooze(choice === 'off' ? undefined : choice),
    settings: () => alertService.settings(),
    changeSetting: (path, value) => throwIfAny(alertService.updateSettings(patchOf(path, value))),
    openSettingsFile: () => openInEditor(settingsFile(paths.config)),
    startsAtLogin: () => loginItem?.isOn() ?? false,
    setStartAtLogin: (on) => loginItem?.set(on),
    testNotification() {
      const icon = process.platform === 'darwin' ? undefined : asset('notification/waiting.png')
      notifications.show('test', { ...trayWords(language()).test, icon }, () => {})
    },
    testPhone: () => alertService.testPhone(),
    startDemo: () => startDemo?.(),
    quit: () => app.quit(),
  }
}
