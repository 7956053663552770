import { contextBridge, ipcRenderer } from 'electron'
import { type Bridge, CHANNELS, type Push } from '../../renderer/contract.ts'

const bridge: Bridge = {
  ask: (name, ...args) => ipcRenderer.invoke(CHANNELS.request, name, args),
  onPush(listener) {
    // The event stays here: it would hand the page the whole of ipcRenderer.
    ipcRenderer.on(CHANNELS.push, (_event, push: Push) => listener(push))
  },
}

contextBridge.exposeInMainWorld('beckon', bridge)
