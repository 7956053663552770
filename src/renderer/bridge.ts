import type { Bridge } from './contract.ts'

declare global {
  interface Window {
    beckon: Bridge
  }
}

export const { ask, onPush } = window.beckon
