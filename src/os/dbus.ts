import type { Run } from './run.ts'

export interface BusCall {
  bus: 'session' | 'system'
  destination: string
  path: string
  /** With its interface, such as `org.freedesktop.DBus.GetId`. */
  method: string
  /** Each with its type, such as `string:name`. */
  args?: readonly string[]
}

/** Gives the reply as dbus-send or gdbus prints it. Distributions ship one of these two clients, or both. */
export async function callBus(run: Run, call: BusCall): Promise<string | undefined> {
  const { bus, destination, path, method, args = [] } = call
  const target = ['--dest', destination, '--object-path', path, '--method', method]
  return (
    (await run('dbus-send', [`--${bus}`, '--print-reply', `--dest=${destination}`, path, method, ...args])) ??
    run('gdbus', ['call', `--${bus}`, ...target, ...args.map((arg) => arg.replace(/^\w+:/, ''))])
  )
}
