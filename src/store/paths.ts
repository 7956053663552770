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
