import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { onTestFinished, vi } from 'vitest'
import { ownLaunch } from '../../src/setup/targets.ts'
import { beckonPaths } from '../../src/store/paths.ts'
import { scratchFolder } from './scratch.ts'

/** Loads the plug-in that `beckon setup` writes for this agent, and returns its default export. */
export async function loadPlugin(agent) {
  const folder = scratchFolder()
  const file = (await agent.loadSetup()).files(folder).find(({ part }) => part === 'hooks')
  writeFileSync(join(folder, 'beckon.mjs'), file.add(file.blank, ownLaunch()))
  mkdirSync(beckonPaths().data, { recursive: true })
  onTestFinished(() => rmSync(join(beckonPaths().data, 'prompts'), { recursive: true, force: true }))
  return (await import(pathToFileURL(join(folder, 'beckon.mjs')).href)).default
}

/** Runs a plug-in's handler as at the recorded time. */
export async function atTime(at, handle) {
  vi.useFakeTimers({ toFake: ['Date'], now: at })
  try {
    await handle()
  } finally {
    vi.useRealTimers()
  }
}
