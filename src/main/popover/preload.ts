import { contextBridge, ipcRenderer, webFrame } from 'electron'
import { type Bridge, CHANNELS, type Push } from '../../renderer/contract.ts'

/** The page's script, which the build puts here. */
declare const PAGE_SCRIPT: string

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
// It runs in the page's own world, with no more rights than a script tag. In the page's URL it would delay the first paint.
addEventListener('DOMContentLoaded', () => void webFrame.executeJavaScript(PAGE_SCRIPT))
