import type { Agent } from '../agent.ts'
import { DshDecoder } from './decoder.ts'
import { dshLayout } from './layout.ts'

export const dsh: Agent = {
  id: 'dsh',
  name: 'DSH',
  homeVariable: 'DSH_HOME',
  homeFolder: '.dsh',
  layout: dshLayout,
  recognises: (row) => row.type === 'session' && 'version' in row && 'createdAt' in row,
  createDecoder: (options) => new DshDecoder(options),
  openPresence: () => ({ read: async () => ({ sessions: new Map() }) }),
  // DSH has no command that opens one session: it is picked from the list in the page.
  resumeCommand: () => ['dsh', 'web'],
  links: { app: 'dsh://open', page: 'http://127.0.0.1:3080/' },
}
