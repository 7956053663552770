import { clipboard } from 'electron'
import { resumeLine } from '../../alerts/go-to-session.ts'
import { muteEntry, mutes } from '../../alerts/mute.ts'
import { HOOK_OFFER } from '../../renderer/contract.ts'
import type { PopoverHost } from './host.ts'
import type { Reader } from './reader.ts'
import type { Handlers } from './requests.ts'
import type { Visit } from './visit.ts'

interface Parts {
  host: PopoverHost
  visit: Visit
  reader: Reader
  close(): void
}

export function createHandlers({ host, visit, reader, close }: Parts): Omit<Handlers, 'start' | 'fit'> {
  const mutedProjects = () => host.settings().mutedProjects
  const saveMuted = (projects: string[]) => host.changeSetting(['mutedProjects'], projects)
  return {
    close,
    dismiss: (episode) => host.dismiss(episode),
    async goToSession(key) {
      const arrived = await host.goToSession(visit.session(key))
      if (arrived) close()
      return arrived
    },
    resumeCommand: (key) => resumeLine(visit.session(key)),
    copyResumeCommand: (key) => clipboard.writeText(resumeLine(visit.session(key)) ?? ''),
    copyHookCommand: () => clipboard.writeText(HOOK_OFFER.command),
    details: (key) => reader.details(visit.session(key)),
    eventsAround: (key, point) => reader.eventsAround(visit.session(key), point),
    snooze: (choice) => host.snooze(choice),
    setMuted(key, muted) {
      const session = visit.session(key)
      const others = mutedProjects().filter((entry) => !mutes(entry, session))
      return saveMuted(muted ? [...others, muteEntry(session)] : others)
    },
    unmuteProject: (project) => saveMuted(mutedProjects().filter((entry) => entry !== project)),
    setLanguage: (language) => host.changeSetting(['language'], language),
    setNotify: (state, on) => host.changeSetting(['notify', state], on),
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
