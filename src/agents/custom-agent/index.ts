import { join } from 'node:path'
import { beckonPaths } from '../../store/paths.ts'
import type { Agent } from '../agent.ts'

/** Any program that reports its own sessions through `beckon emit`. Its home is in Beckon's data folder. */
export const customAgent: Agent = {
  id: 'custom-agent',
  name: 'Custom agent',
  variables: [],
  home: () => join(beckonPaths().data, 'emitted'),
  loadFormat: async () => (await import('./format.ts')).format,
  loadPresence: async () => (await import('./presence.ts')).openPresence,
}
