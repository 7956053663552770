import { agentById } from '../../agents/registry.ts'
import { muteEdit } from '../../alerts/policy/mute.ts'
import type { Field } from '../../renderer/contract.ts'
import type { SettingsPatch } from '../../store/settings-save.ts'
import { settingsSchema } from '../../store/settings-schema.ts'
import { ListEdit } from '../../store/settings-text.ts'
import { isRecord } from '../../util/values.ts'
import type { PopoverHost } from './host.ts'
import type { PopoverSession } from './popover-session.ts'
import type { Handlers } from './requests.ts'

const { phone: phoneSchema, remotes: remotesSchema, shortcut: shortcutSchema } = settingsSchema.shape

const FULL_PATH = /^([\\/]|~([\\/]|$)|[a-z]:[\\/])/i
/** It goes into an HTTP header. */
const TOKEN = /^[!-~]*$/

const isEntry = (entry: string) => (written: unknown) => written === entry

const isRoot = (agent: string, path: string) => (written: unknown) =>
  isRecord(written) && written.agent === agent && written.path === path

/** Throws, so that the page shows why nothing was saved. */
export function saveSettings({ alertService }: PopoverHost, patch: SettingsPatch): undefined {
  const problem = alertService.updateSettings(patch)
  if (problem) throw new Error(problem.detail ?? problem.code)
}

/** The requests that change the settings. Those from a form answer with the field that they refuse, if any. */
export function createEdits(host: PopoverHost, popoverSession: PopoverSession) {
  const settings = () => host.alertService.settings()
  const save = (key: string, value: unknown) => saveSettings(host, { [key]: value })
  function phoneToken() {
    const { phone } = settings()
    return phone && host.phoneToken(new URL(phone.server).origin)
  }

  return {
    setLanguage: (language) => save('language', language),
    setKeepAwake: (on) => save('keepAwake', on),
    setShortcut: (keys) => (shortcutSchema.safeParse(keys).success ? save('shortcut', keys) : 'shortcut'),
    setNotify: (state, on) => save('notify', { [state]: on }),
    setSound: (sound, on) => save('sounds', { [sound]: on }),
    setMuted: (key, muted) =>
      save('mutedProjects', muteEdit(popoverSession.session(key), muted, settings().mutedProjects)),
    unmuteProject: (project) => save('mutedProjects', new ListEdit({ remove: isEntry(project) })),
    addRoot: (root) =>
      agentById(root.agent) && FULL_PATH.test(root.path)
        ? save('roots', new ListEdit({ remove: isRoot(root.agent, root.path), add: root }))
        : 'path',
    removeRoot: (agent, path) => save('roots', new ListEdit({ remove: isRoot(agent, path) })),
    addRemote: (remote) =>
      remotesSchema.safeParse([remote]).success
        ? save('remotes', new ListEdit({ remove: isEntry(remote), add: remote }))
        : 'host',
    removeRemote: (remote) => save('remotes', new ListEdit({ remove: isEntry(remote) })),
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
