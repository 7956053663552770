import { belongsTo, callBus, stringsIn } from './bus.ts'
import { background } from './processes.ts'
import { until } from './until.ts'

const RULES = [
  "type='method_call',interface='org.freedesktop.Notifications'",
  "type='method_return',sender='org.freedesktop.Notifications'",
  "type='method_call',member='GetId'",
]

function parse(printed) {
  return printed.split(/^(?=(?:method call|method return|signal) time=)/m).map((text) => {
    const field = (name) => new RegExp(` ${name}=([^\\s;]+)`).exec(text.split('\n', 1)[0])?.[1]
    const [sender, destination, serial, replyTo, member] = [
      'sender',
      'destination',
      'serial',
      'reply_serial',
      'member',
    ].map(field)
    return { sender, destination, serial, replyTo, member, text, id: /uint32 (\d+)/.exec(text)?.[1] }
  })
}

/** Records, from now on, the notifications that programs started by this test send over the session bus. */
export async function recordNotifications(env) {
  const monitor = background('dbus-monitor', ['--session', ...RULES], env)
  await until(() => monitor.printed.stdout.includes('NameLost'))
  const messages = () => parse(monitor.printed.stdout)
  const calls = (name) => messages().filter(({ member }) => member === name)
  // Remembered, because a sender that has quit can no longer be looked up.
  const senders = new Map()

  /** Waits until the monitor has printed all that was sent before. */
  async function catchUp() {
    const before = calls('GetId').length
    await callBus(env, 'org.freedesktop.DBus', '/', 'org.freedesktop.DBus.GetId')
    await until(() => calls('GetId').length > before)
    for (const { sender } of calls('Notify')) {
      if (!senders.has(sender)) senders.set(sender, await belongsTo(env, sender, process.pid))
    }
  }

  function describe({ sender, serial, text }) {
    const [app, , title, body] = stringsIn(text)
    const id = messages().find((reply) => reply.destination === sender && reply.replyTo === serial)?.id
    return {
      app,
      title,
      body,
      critical: /"urgency"\s+variant\s+byte 2/.test(text),
      expires: !/^ {3}int32 0$/m.test(text),
      delivered: id !== undefined,
      withdrawn: calls('CloseNotification').some((call) => call.sender === sender && call.id === id),
    }
  }

  return async () => {
    await catchUp()
    return calls('Notify')
      .filter(({ sender }) => senders.get(sender))
      .map(describe)
  }
}
