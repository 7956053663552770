import { homedir } from 'node:os'
import { resolve } from 'node:path'
import envPaths from 'env-paths'

export interface BeckonPaths {
  config: string
  data: string
}

export function beckonPaths(): BeckonPaths {
  const home = process.env.BECKON_HOME
  if (home) return { config: resolve(home), data: resolve(home) }
  const { config, data } = envPaths('beckon', { suffix: '' })
  return { config, data }
}

/** A path from the settings, with a leading `~` read as a shell would. */
export const expandTilde = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir())
