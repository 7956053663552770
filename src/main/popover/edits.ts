import { agentById } from '../../agents/registry.ts'
import { muteEntry, mutes } from '../../alerts/policy/mute.ts'
import type { Field } from '../../renderer/contract.ts'
import type { SettingsPatch } from '../../store/settings.ts'
import { settingsSchema } from '../../store/settings-schema.ts'
import type { PopoverHost } from './host.ts'
import type { PopoverSession } from './popover-session.ts'
import type { Handlers } from './requests.ts'

const { phone: phoneSchema, remotes: remotesSchema } = settingsSchema.shape

const FULL_PATH = /^([\\/]|~([\\/]|$)|[a-z]:[\\/])/i
/** It goes into an HTTP header. */
const TOKEN = /^[!-~]*$/

/** Throws, so that the page shows why nothing was saved. */
export function saveSettings({ alertService }: PopoverHost, patch: SettingsPatch): undefined {
  const problem = alertService.updateSettings(patch)
  if (problem) throw new Error(problem.detail ?? problem.code)
}

/** The requests that change the settings. Those from a form answer with the field that they refuse, if any. */
export function createEdits(host: PopoverHost, popoverSession: PopoverSession) {
  const settings = () => host.alertService.settings()
  const save = (key: string, value: unknown) => saveSettings(host, { [key]: value })
  const rootsBut = (agent: string, path: string) =>
    settings().roots.filter((root) => root.agent !== agent || root.path !== path)
  const remotesBut = (remote: string) => settings().remotes.filter((other) => other !== remote)
  function phoneToken() {
    const { phone } = settings()
    return phone && host.phoneToken(new URL(phone.server).origin)
  }

  return {
    setLanguage: (language) => save('language', language),
    setKeepAwake: (on) => save('keepAwake', on),
    setNotify: (state, on) => save('notify', { [state]: on }),
    setMuted(key, muted) {
      const session = popoverSession.session(key)
      const others = settings().mutedProjects.filter((entry) => !mutes(entry, session))
      return save('mutedProjects', muted ? [...others, muteEntry(session)] : others)
    },
    unmuteProject: (project) =>
      save(
        'mutedProjects',
        settings().mutedProjects.filter((entry) => entry !== project),
      ),
    addRoot: (root) =>
      agentById(root.agent) && FULL_PATH.test(root.path)
        ? save('roots', [...rootsBut(root.agent, root.path), root])
        : 'path',
    removeRoot: (agent, path) => save('roots', rootsBut(agent, path)),
    addRemote: (remote) =>
      remotesSchema.safeParse([remote]).success ? save('remotes', [...remotesBut(remote), remote]) : 'host',
    removeRemote: (remote) => save('remotes', remotesBut(remote)),
    async setPhone(phone, token): Promise<Field | undefined> {
      const [issue] = phoneSchema.safeParse(phone).error?.issues ?? []
      if (issue) return issue.path[0] === 'topic' ? 'topic' : 'server'
      if (!TOKEN.test(token)) return 'token'
      // The last server's token would be out of reach of the Forget button.
      if (phone.server !== settings().phone?.server) await phoneToken()?.set(undefined)
      save('phone', phone)
      if (token) await phoneToken()?.set(token)
      return undefined
    },
    async removePhone() {
      await phoneToken()?.set(undefined)
      save('phone', null)
    },
    phoneTokenState: () => phoneToken()?.state() ?? 'none',
    forgetPhoneToken: () => phoneToken()?.set(undefined),
  } satisfies Partial<Handlers>
}
