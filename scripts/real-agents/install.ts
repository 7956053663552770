import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { RealAgent } from './agent.ts'

/**
 * Installs the agent into a folder of its own, and returns the version that it got. No install script is run,
 * so nothing of the agent's runs outside the sandbox. It uses pnpm, as npm takes minutes to resolve DSH.
 */
export function install(agent: RealAgent, release: string, folder: string): string {
  const installed = () =>
    JSON.parse(readFileSync(join(folder, 'node_modules', agent.package, 'package.json'), 'utf8')).version
  try {
    if (installed() === release) return release
  } catch {
    // It has not been installed yet.
  }
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(folder, { recursive: true })
  const overrides = release === agent.release ? agent.overrides : undefined
  const manifest = { private: true, dependencies: { [agent.package]: release }, pnpm: { overrides } }
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest))
  const pnpm = ['pnpm@10', 'install', '--ignore-scripts', '--node-linker=hoisted', '--loglevel=error']
  execFileSync('npx', ['--yes', ...pnpm, '--store-dir=../.store'], { cwd: folder, stdio: 'inherit' })
  return installed()
}
