import { clipboard } from 'electron'
import { resumeLine } from '../../alerts/go-to-session.ts'
import { HOOK_OFFER } from '../../renderer/contract.ts'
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

export function createHandlers({
  host,
  popoverSession,
  reader,
  close,
}: Parts): Omit<Handlers, 'start' | 'fit' | 'stayOpen'> {
  return {
    ...createEdits(host, popoverSession),
    ...createSidecarEdits(host),
    close,
    dismiss: (episode) => host.dismiss(episode),
    async goToSession(key) {
      const arrived = await host.goToSession(popoverSession.session(key))
      if (arrived) close()
      return arrived
    },
    resumeCommand: (key) => resumeLine(popoverSession.session(key)),
    copyResumeCommand: (key) => clipboard.writeText(resumeLine(popoverSession.session(key)) ?? ''),
    copyHookCommand: () => clipboard.writeText(HOOK_OFFER.command),
    async details(key) {
      const details = await reader.details(popoverSession.session(key))
      return details && { ...details, ...popoverSession.notes.of(key) }
    },
    eventsAround: (key, point) => reader.eventsAround(popoverSession.session(key), point),
    snooze: (choice) => host.snooze(choice),
    testPhone: () => host.testPhone(),
    startsAtLogin: () => host.startsAtLogin(),
    async setStartAtLogin(on) {
      await host.setStartAtLogin(on)
      return host.startsAtLogin()
    },
    openSettingsFile: () => host.openSettingsFile(),
    testNotification: () => host.testNotification(),
    startDemo: () => host.startDemo(),
    quit: () => host.quit(),
  }
}
