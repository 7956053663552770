import { existsSync } from 'node:fs'
import type { HookOffer } from '../../renderer/contract.ts'
import { agentRoots } from '../../sessions/roots.ts'
import type { SettingsFile } from '../../setup/agent-setup.ts'
import { diffOf } from '../../setup/diff.ts'
import { replaceFile } from '../../setup/disk.ts'
import { planChange } from '../../setup/plan.ts'
import { describeFault, registrationIn } from '../../setup/registrations.ts'
import type { Settings } from '../../store/settings-schema.ts'
import { setupWords } from '../../text/setup.ts'
import { findHookLaunch } from '../hook-launch.ts'
import { languageOf } from '../language.ts'

type MissingHook = Pick<HookOffer, 'agent' | 'agentName' | 'home'> & { file: SettingsFile }

async function missingHooks(settings: Settings, dataFolder: string): Promise<MissingHook[]> {
  if (!settings.hooks.pendingCommand) return []
  const words = setupWords(languageOf(settings))
  const roots = agentRoots(settings, dataFolder).filter(
    ({ agent, local, path }) => agent.withholdsCommands && local && existsSync(path),
  )
  const missing = roots.map(async ({ agent, path: home }) => {
    const file = (await agent.loadSetup?.())?.files(home).find(({ part }) => part === 'hooks')
    const isMissing = file && !file.unsupported && registrationIn(file, words).state !== 'set-up'
    return isMissing ? { agent: agent.id, agentName: agent.name, home, file } : []
  })
  return (await Promise.all(missing)).flat()
}

export async function hookOffers(settings: Settings, dataFolder: string): Promise<HookOffer[]> {
  const missing = await missingHooks(settings, dataFolder)
  const launch = missing.length > 0 ? await findHookLaunch() : undefined
  return missing.map(({ file, ...agent }): HookOffer => {
    const offer = { ...agent, file: file.path }
    try {
      const change = launch && planChange(file, launch, false)
      return { ...offer, diff: change && diffOf(file.path, change) }
    } catch (error) {
      return { ...offer, refusal: describeFault(error, setupWords(languageOf(settings))) }
    }
  })
}

/** Plans the change anew, so that an edit made since the offer is kept. Returns why it added nothing, if so. */
export async function addHook(
  settings: Settings,
  dataFolder: string,
  file: string,
): Promise<string | undefined> {
  const words = setupWords(languageOf(settings))
  const hook = (await missingHooks(settings, dataFolder)).find((missing) => missing.file.path === file)
  if (!hook) return undefined
  const launch = await findHookLaunch()
  if (!launch) throw new Error('Node has gone since the hook was offered')
  try {
    const change = planChange(hook.file, launch, false)
    return !change || replaceFile(file, change.before, change.after) ? undefined : words.changedMeanwhile
  } catch (error) {
    return describeFault(error, words)
  }
}
