/** The baseline: a tray icon, a window on a click, and a notification whenever a file changes. */
import { watch } from 'node:fs'
import { resolve } from 'node:path'
import { app, BrowserWindow, Notification, Tray } from 'electron'

const kept = new Set<Tray | Notification>()

function toggleWindow(): void {
  const [open] = BrowserWindow.getAllWindows()
  if (open) {
    open.destroy()
    return
  }
  const window = new BrowserWindow({ width: 360, height: 300, show: false, frame: false })
  window.once('ready-to-show', () => window.show())
  void window.loadURL('data:text/html,<p>Empty</p>')
}

function notify(): void {
  const notification = new Notification({ title: 'Changed' })
  kept.add(notification)
  notification.show()
}

app.setPath('userData', resolve(process.env.HOME ?? '', 'empty-app'))
app.on('window-all-closed', () => {})
void app.whenReady().then(() => {
  kept.add(new Tray(resolve('assets/tray/idle.png')).on('click', toggleWindow))
  if (process.env.WATCHED_FILE) watch(process.env.WATCHED_FILE, notify)
  console.log('It is in the tray')
})
