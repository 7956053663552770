import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { AgentRoot } from '../agents/agent.ts'
import { SECOND } from '../engine/time.ts'
import type { Problem } from '../engine/view/snapshot.ts'
import { touchesServedMount } from '../os/mounts.ts'
import { within } from '../util/within.ts'

/** A root that has not answered for this long is reported. */
export const ANSWER_DEADLINE = 3 * SECOND

/** A read of a dead mount never returns and cannot be cancelled, so only another process may try such a root. */
export const mayHang = ({ path, configured = false }: AgentRoot): boolean =>
  touchesServedMount(path) ?? configured

export const notAnswering = ({ agent, path }: AgentRoot): Problem => ({
  code: 'root-not-answering',
  agent: agent.id,
  path,
})

/** For a command that reads the root itself, and only once. */
export async function isAnswering(root: AgentRoot): Promise<boolean> {
  if (!mayHang(root)) return true
  const child = spawn(process.execPath, ['-e', 'fs.readdirSync(process.argv[1])', root.path], {
    stdio: 'ignore',
    windowsHide: true,
  })
  child.unref()
  const hasAnswered = await within(ANSWER_DEADLINE, once(child, 'exit'))
  child.kill('SIGKILL')
  return hasAnswered
}
