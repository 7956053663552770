/** The program that monitors one root for an `IsolatedRoot`. */

import { agentById } from '../agents/registry.ts'
import { type FromRootProcess, HEARTBEAT_INTERVAL, type ToRootProcess } from './isolated-root.ts'
import { startMonitor } from './monitor.ts'
import type { Monitor } from './types.ts'

// Under Electron it is a utility process, which has a port instead of Node's channel.
const { parentPort } = process
const send = (message: FromRootProcess) =>
  parentPort ? parentPort.postMessage(message) : process.send?.(message)

let monitor: Monitor | undefined

function receive(message: ToRootProcess): void {
  if (message.kind === 'settings') void monitor?.applySettings({ ...message.settings, roots: [] })
  if (message.kind === 'refresh') void monitor?.refresh().then(() => send({ kind: 'refreshed' }))
  if (message.kind !== 'start') return
  const { agentId, root, settings, dataFolder, pass } = message
  const agent = agentById(agentId)
  const roots = agent ? [{ ...root, agent }] : []
  send({ kind: 'heartbeat' })
  monitor = startMonitor({
    roots,
    settings: { ...settings, roots: [] },
    dataFolder,
    pass,
    startProcess: false,
  })
  monitor.on('snapshot', (snapshot) => send({ kind: 'snapshot', snapshot }))
  monitor.on('change', (change) => send({ kind: 'change', change }))
  monitor.on('event', (key, event) => send({ kind: 'event', key, event }))
}

if (parentPort) parentPort.on('message', ({ data }) => receive(data))
else process.on('message', receive).on('disconnect', () => process.exit())
setInterval(() => send({ kind: 'heartbeat' }), HEARTBEAT_INTERVAL)
