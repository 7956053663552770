import { dirname } from 'node:path'
import type { PresenceOptions, PresenceSource } from '../agent.ts'
import { asRow, asText } from '../shared/fields.ts'
import { type AgentProgram, entryPoint } from '../shared/processes/find.ts'
import { followPidFiles } from '../shared/processes/pid-files.ts'
import { processPresence } from '../shared/processes/presence.ts'
import { withReopenings } from '../shared/reopened.ts'
import { lockHolders, sessionsInTerminals } from './side-files.ts'

/** Releases that lock no session are scripts from npm. Newer ones are a program, and AWS ships one of that name. */
const program: AgentProgram = {
  matches(command) {
    const { path, isScript } = entryPoint(command)
    return isScript && /(^|\/)(copilot|@github\/copilot\/index\.js)$/.test(path)
  },
  staysInFolder: true,
}

export function openPresence(options: PresenceOptions): PresenceSource {
  const locks = followPidFiles(({ file }) => lockHolders(dirname(file)))
  return withReopenings(processPresence(options, program, locks), () => {
    const open = sessionsInTerminals(options.root.path)
    return ({ id }) => Date.parse(asText(asRow(open?.[id]).openedAt) ?? '')
  })
}
