import { type ChildProcess, spawn } from 'node:child_process'
import { app } from 'electron'
import { ownCommand } from '../own-command.ts'

/** Gives a function that starts the demo as a second app beside this one, unless it is playing already. */
export function demoStarter(): () => void {
  let demo: ChildProcess | undefined
  app.on('will-quit', () => demo?.kill())
  return () => {
    const { program, args } = ownCommand()
    demo ??= spawn(program, [...args, '--demo'], { stdio: 'ignore' }).on('close', () => {
      demo = undefined
    })
  }
}
