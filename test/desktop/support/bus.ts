import { descendsFrom, output } from './processes.ts'

/** Calls a method on the session bus, and gives the reply as dbus-send prints it. */
export const callBus = (env, destination, path, method, ...args) =>
  output('dbus-send', ['--session', '--print-reply', `--dest=${destination}`, path, method, ...args], env)

export const readProperty = (env, destination, path, owner, name) =>
  callBus(env, destination, path, 'org.freedesktop.DBus.Properties.Get', `string:${owner}`, `string:${name}`)

/** The strings of a printed message, in order. They are not escaped, and may span lines. */
export const stringsIn = (message) => [...message.matchAll(/string "(.*?)"$/gms)].map(([, text]) => text)

/** The process that has this name on the bus, or 0. */
export async function ownerOf(env, name) {
  const method = 'org.freedesktop.DBus.GetConnectionUnixProcessID'
  const reply = await callBus(env, 'org.freedesktop.DBus', '/', method, `string:${name}`).catch(() => '')
  return Number(/uint32 (\d+)/.exec(reply)?.[1] ?? 0)
}

/** Tells what a test started from the contributor's own programs, their own Beckon included. */
export const belongsTo = async (env, name, ancestor) => descendsFrom(await ownerOf(env, name), ancestor)
