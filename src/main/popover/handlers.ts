import { existsSync } from 'node:fs'
import { app, clipboard, shell } from 'electron'
import { findWayBack, resumeLine } from '../../alerts/go-to-session.ts'
import { setupCommand } from '../../renderer/contract.ts'
import { writeTextFile } from '../../store/json-file.ts'
import { settingsFile } from '../../store/settings.ts'
import { startDemo } from '../demo/start.ts'
import { showSession } from '../navigation.ts'
import { sendTestNotification } from '../test-notification.ts'
import { createEdits } from './edits.ts'
import type { PopoverHost } from './host.ts'
import type { PopoverSession } from './popover-session.ts'
import type { Reader } from './reader.ts'
import type { Handlers } from './requests.ts'
import { createSidecarEdits } from './sidecar.ts'

interface Parts {
  host: PopoverHost
  popoverSession: PopoverSession
  reader: Reader
  close(): void
}

async function openInEditor(file: string): Promise<void> {
  const problem = existsSync(file) ? undefined : writeTextFile(file, '{}\n')
  if (problem) throw new Error(problem.detail)
  const failure = await shell.openPath(file)
  if (failure) shell.showItemInFolder(file)
}

export function createHandlers({
  host,
  popoverSession,
  reader,
  close,
}: Parts): Omit<Handlers, 'start' | 'fit' | 'stayOpen'> {
  const { alertService, paths, isDemo, loginItem } = host
  const startsAtLogin = () => loginItem?.isOn() ?? false
  return {
    ...createEdits(host, popoverSession),
    ...createSidecarEdits(host),
    close,
    wasOnScreen: (episode) => popoverSession.wasOnScreen(episode),
    dismiss: (episode) => alertService.dismiss(episode),
    async goToSession(key) {
      const arrived = await showSession(host, popoverSession.session(key))
      if (arrived) close()
      return arrived
    },
    wayBack: (key) => findWayBack(popoverSession.session(key)),
    copyResumeCommand: (key) => clipboard.writeText(resumeLine(popoverSession.session(key)) ?? ''),
    hookOffers: async () =>
      (await import('./hook-offers.ts')).hookOffers(alertService.settings(), paths.data),
    addHook: async (file) =>
      (await import('./hook-offers.ts')).addHook(alertService.settings(), paths.data, file),
    copySetupCommand: (agent) => clipboard.writeText(setupCommand(agent)),
    async details(key) {
      const details = await reader.details(popoverSession.session(key))
      return details && { ...details, ...popoverSession.notes.of(key) }
    },
    eventsAround: (key, point) => reader.eventsAround(popoverSession.session(key), point),
    snooze: (choice) => alertService.snooze(choice),
    testPhone: () => alertService.testPhone(),
    startsAtLogin,
    async setStartAtLogin(on) {
      await loginItem?.set(on)
      return startsAtLogin()
    },
    openSettingsFile: () => openInEditor(settingsFile(paths.config)),
    testNotification: () => sendTestNotification(host),
    startDemo: () => (isDemo ? undefined : startDemo()),
    quit: () => app.quit(),
  }
}
