import { type ChildProcess, spawn } from 'node:child_process'
import { app } from 'electron'
import { ownCommand } from '../own-command.ts'

let demo: ChildProcess | undefined
const stopDemo = () => demo?.kill()

/** Starts the demo as a second app beside this one, unless it is playing already. */
export function startDemo(): void {
  if (demo) return
  const { program, args } = ownCommand()
  app.on('will-quit', stopDemo)
  demo = spawn(program, [...args, '--demo'], { stdio: 'ignore' }).on('close', () => {
    app.off('will-quit', stopDemo)
    demo = undefined
  })
}
