import { once } from 'node:events'
import { setTimeout as delay } from 'node:timers/promises'
import { app, BrowserWindow } from 'electron'
import { writeDemoSession } from './script.ts'

/** Plays the script in real time, then quits once nobody is reading the popover. */
export async function playDemo(dshHome: string): Promise<void> {
  await writeDemoSession(dshHome, { now: Date.now, wait: delay })
  if (BrowserWindow.getAllWindows().length > 0) await once(app, 'window-all-closed')
  app.quit()
}
