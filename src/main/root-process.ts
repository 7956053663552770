import { utilityProcess } from 'electron'
import type { StartProcess } from '../monitor/isolated-root.ts'

/** The packaged app's fuses keep it from acting as Node, so `fork` would start a second tray. */
export const startUtilityProcess: StartProcess = (script, { message, exit }) => {
  const child = utilityProcess.fork(script, [], { stdio: 'ignore', serviceName: 'Beckon folder reader' })
  child.on('message', message).on('exit', exit)
  return { send: (sent) => child.postMessage(sent), kill: () => child.kill() }
}
