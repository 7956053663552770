import { type BusCall, callBus } from '../dbus.ts'
import type { Run } from '../run.ts'

const ASK_AGAIN_MS = 10_000
const ASK_AGAIN_AFTER_FAILURE_MS = 5 * 60_000
/** The screen may have been unlocked since an answer that is older. */
const LOCK_BELIEVED_MS = 30_000
/** After this long without input the user is away, locked or not. */
const LOCK_MATTERS_MS = 120_000

/** Gives milliseconds. From Mutter's data/dbus-interfaces/org.gnome.Mutter.IdleMonitor.xml. */
const GNOME_IDLE_TIME: BusCall = {
  bus: 'session',
  destination: 'org.gnome.Mutter.IdleMonitor',
  path: '/org/gnome/Mutter/IdleMonitor/Core',
  method: 'org.gnome.Mutter.IdleMonitor.GetIdletime',
}

/** From org.freedesktop.login1(5). `auto` is the caller's session, or else its user's graphical one. */
const LOCKED_HINT: BusCall = {
  bus: 'system',
  destination: 'org.freedesktop.login1',
  path: '/org/freedesktop/login1/session/auto',
  method: 'org.freedesktop.DBus.Properties.Get',
  args: ['string:org.freedesktop.login1.Session', 'string:LockedHint'],
}

export interface ActivitySources {
  compositorIdleMs(): number | undefined
  run: Run
  now(): number
}

/** A bus call starts a program, which no alarm may wait for. So this gives the last reply, and asks for the next. */
function lastReplyTo(call: BusCall, { run, now }: ActivitySources) {
  let last: { text: string; at: number } | undefined
  let askedAt = Number.NEGATIVE_INFINITY
  let pauseMs = ASK_AGAIN_MS
  return () => {
    if (Math.abs(now() - askedAt) >= pauseMs) {
      askedAt = now()
      void callBus(run, call).then((text) => {
        // One failure of a service that has answered before is no reason to stop asking it.
        pauseMs = text === undefined && !last ? ASK_AGAIN_AFTER_FAILURE_MS : ASK_AGAIN_MS
        if (text !== undefined) last = { text, at: askedAt }
      })
    }
    return last && { text: last.text, ageMs: Math.abs(now() - last.at) }
  }
}

/** Answers at once. Whatever is unknown or out of date makes the user seem further away, never nearer. */
export function userActivity(sources: ActivitySources): () => { idleMs: number; locked: boolean } {
  const gnomeReply = lastReplyTo(GNOME_IDLE_TIME, sources)
  const lockReply = lastReplyTo(LOCKED_HINT, sources)

  function gnomeIdleMs(): number | undefined {
    const reply = gnomeReply()
    const idleMs = reply?.text.match(/uint64 (\d+)/)?.[1]
    return reply && idleMs ? Number(idleMs) + reply.ageMs : undefined
  }

  function isLocked(): boolean {
    const reply = lockReply()
    return reply !== undefined && reply.ageMs < LOCK_BELIEVED_MS && /\btrue\b/.test(reply.text)
  }

  return () => {
    const idleMs = sources.compositorIdleMs() ?? gnomeIdleMs() ?? Number.POSITIVE_INFINITY
    return { idleMs, locked: idleMs < LOCK_MATTERS_MS && isLocked() }
  }
}
