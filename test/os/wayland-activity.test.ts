import { once } from 'node:events'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { CompositorIdle } from '../../src/os/wayland/compositor-idle.ts'
import { userActivity } from '../../src/os/wayland/user-activity.ts'
import { scratchFolder } from '../support/scratch.ts'

const MINUTE = 60_000
const eventually = (check) => vi.waitFor(check, { timeout: 20_000 })

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer)
const text = (value) => Buffer.concat([words(value.length + 1), Buffer.from(value)], 8 + (value.length & ~3))
function message(object, opcode, ...parts) {
  const body = Buffer.concat(parts)
  return Buffer.concat([words(object, ((8 + body.length) << 16) | opcode), body])
}

// A client numbers its objects in the order in which it creates them.
const [REGISTRY, LISTED, SEAT, NOTIFIER, TIMER] = [2, 3, 4, 5, 6]

/** Stands in for compositors that the Wayland suite's sway cannot play. It offers a seat and these globals. */
async function compositorWith(globals) {
  const path = join(scratchFolder(), 'wayland-0')
  const server = createServer().listen(path)
  await once(server, 'listening')
  const clock = { now: 0 }
  const idle = new CompositorIdle(path, () => clock.now)
  const [socket] = await once(server, 'connection')
  onTestFinished(() => {
    socket.destroy()
    server.close()
  })
  const chunks = []
  socket.on('data', (chunk) => chunks.push(chunk))
  const offers = Object.entries({ wl_seat: 7, ...globals }).map(([name, version], i) =>
    message(REGISTRY, 0, words(i + 1), text(name), words(version)),
  )
  // In two parts, cut in the middle of a message.
  const bytes = Buffer.concat([...offers, message(LISTED, 0, words(0))])
  socket.write(bytes.subarray(0, 13))
  await nextTurn()
  socket.write(bytes.subarray(13))
  return { idle, clock, socket, received: () => Buffer.concat(chunks).toString('hex') }
}

describe.skipIf(process.platform === 'win32')('the compositor', () => {
  it.each([
    [{ org_kde_kwin_idle: 1, ext_idle_notifier_v1: 2 }, message(NOTIFIER, 2, words(TIMER, 5000, SEAT))],
    [{ org_kde_kwin_idle: 1, ext_idle_notifier_v1: 1 }, message(NOTIFIER, 1, words(TIMER, 5000, SEAT))],
    [{ org_kde_kwin_idle: 1 }, message(NOTIFIER, 0, words(TIMER, SEAT, 5000))],
  ])('is asked for the best timer among %j', async (globals, request) => {
    const { received } = await compositorWith(globals)
    await eventually(() => expect(received()).toContain(request.toString('hex')))
  })

  it('tells the time since the last input, until it goes away', async () => {
    const { idle, clock, socket } = await compositorWith({ ext_idle_notifier_v1: 2 })
    socket.write(message(TIMER, 0))
    await eventually(() => expect(idle.idleMs()).toBe(5000))
    clock.now += MINUTE
    expect(idle.idleMs()).toBe(MINUTE + 5000)

    socket.write(message(TIMER, 1))
    await eventually(() => expect(idle.idleMs()).toBe(0))
    socket.destroy()
    await eventually(() => expect(idle.idleMs()).toBeUndefined())
  })

  it('is not believed for ever while a video holds its timer', async () => {
    const { idle, clock } = await compositorWith({ ext_idle_notifier_v1: 1 })
    await eventually(() => expect(idle.idleMs()).toBe(0))
    clock.now += 8 * MINUTE
    expect(idle.idleMs()).toBe(3 * MINUTE)
  })

  it('is left alone if it has no idle protocol', async () => {
    const { idle, socket } = await compositorWith({})
    await once(socket, 'close')
    expect(idle.idleMs()).toBeUndefined()
  })
})

function desktopWith({ compositorIdleMs = undefined, client = 'dbus-send', replies = {} }) {
  const clock = { now: 0 }
  const run = vi.fn(async (program, args) =>
    program === client ? replies[args.includes('--system') ? 'logind' : 'gnome'] : undefined,
  )
  const activity = userActivity({ compositorIdleMs: () => compositorIdleMs, run, now: () => clock.now })
  async function after(ms) {
    await nextTurn()
    clock.now += ms
    return activity()
  }
  return { after, run }
}

describe('the user', () => {
  const AWAY = { idleMs: Number.POSITIVE_INFINITY, locked: false }

  it('is away where nothing tells, and what is not there is seldom asked', async () => {
    const { after, run } = desktopWith({})
    for (let i = 0; i < 20; i++) expect(await after(10_000)).toEqual(AWAY)
    expect(run.mock.calls.map(([program]) => program)).toEqual(['dbus-send', 'gdbus'])
  })

  it.each([
    ['dbus-send', 'method return time=1.5 sender=:1.9 serial=64\n   uint64 4200\n'],
    ['gdbus', '(uint64 4200,)\n'],
  ])('is as idle as GNOME last told %s, plus the time since', async (client, gnome) => {
    const { after } = desktopWith({ client, replies: { gnome } })
    expect(await after(0)).toEqual(AWAY)
    expect(await after(2000)).toEqual({ idleMs: 6200, locked: false })
    expect((await after(60 * MINUTE)).idleMs).toBeGreaterThan(60 * MINUTE)
    expect((await after(1000)).idleMs).toBe(5200)
  })

  it.each([
    ['dbus-send', '   variant       boolean true\n', true],
    ['dbus-send', '   variant       boolean false\n', false],
    ['gdbus', '(<true>,)\n', true],
  ])('is locked out or not as logind tells %s: %j', async (client, logind, locked) => {
    const { after } = desktopWith({ compositorIdleMs: 0, client, replies: { logind } })
    await after(0)
    expect(await after(2000)).toEqual({ idleMs: 0, locked })
    expect(await after(60 * MINUTE)).toEqual({ idleMs: 0, locked: false })
  })

  it('costs no program while the compositor says that they are away', async () => {
    const { after, run } = desktopWith({ compositorIdleMs: 3 * MINUTE })
    expect(await after(0)).toEqual({ idleMs: 3 * MINUTE, locked: false })
    expect(run).not.toHaveBeenCalled()
  })
})
