import { contextBridge, ipcRenderer } from 'electron'
import { type Bridge, CHANNELS, type Push } from '../../renderer/contract.ts'

const early: Push[] = []
let deliver: (push: Push) => void = (push) => early.push(push)

const bridge: Bridge = {
  ask: (name, ...args) => ipcRenderer.invoke(CHANNELS.request, name, args),
  onPush(listener) {
    deliver = listener
    for (const push of early.splice(0)) listener(push)
  },
}

// The event stays here: it would hand the page the whole of ipcRenderer.
ipcRenderer.on(CHANNELS.push, (_event, push: Push) => deliver(push))
// Asked for now, so that the app works out the first state while the page's script loads.
void bridge.ask('start').then((push) => deliver(push))
contextBridge.exposeInMainWorld('beckon', bridge)
