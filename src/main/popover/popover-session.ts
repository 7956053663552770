import { homedir } from 'node:os'
import { isMuted } from '../../alerts/policy/mute.ts'
import { notifySwitches } from '../../alerts/policy/suppression.ts'
import { mostPressingFirst } from '../../engine/notify/dot.ts'
import type { SessionView } from '../../engine/view/snapshot.ts'
import type { PopoverState } from '../../renderer/contract.ts'
import { languageOf } from '../language.ts'
import type { PopoverHost } from './host.ts'
import { NoteShelf } from './notes.ts'
import { sidecarState } from './sidecar.ts'

/** One stay of the popover on the screen, and what the user has been shown during it. */
export class PopoverSession {
  readonly notes: NoteShelf
  readonly #host: PopoverHost
  readonly #news = new Set<string>()

  constructor(host: PopoverHost) {
    this.#host = host
    this.notes = new NoteShelf(host.paths.data)
  }

  /** What was unseen stays so on the page, or a hand-back would fold away just as the user came to read it. */
  state(): PopoverState {
    const { alertService } = this.#host
    const snapshot = alertService.snapshot()
    for (const { episode, seen } of snapshot.sessions) if (episode && !seen) this.#news.add(episode)
    const sessions = snapshot.sessions.map((session) =>
      session.episode && this.#news.has(session.episode) ? { ...session, seen: false } : session,
    )
    const notify = notifySwitches(alertService.settings())
    const { language, sounds, mutedProjects, keepAwake, roots, remotes, phone } = alertService.settings()
    const sidecar = sidecarState(this.#host)
    return {
      snapshot: { ...snapshot, sessions: mostPressingFirst(sessions) },
      language: languageOf({ language }),
      platform: process.platform,
      home: homedir(),
      snoozedUntil: alertService.snoozedUntil(),
      mutedKeys: sessions.filter((session) => isMuted(session, mutedProjects)).map(({ key }) => key),
      sidecar,
      currentNotes: sidecar.on ? this.notes.current(sessions) : {},
      settings: { language, notify, sounds, mutedProjects, keepAwake, roots, remotes, phone },
    }
  }

  /** On opening and closing only: a popover left open while the user is away must not swallow a notification. */
  markSeen(): void {
    if (this.#news.size > 0) this.#host.alertService.markSeen([...this.#news])
  }

  session(key: string): SessionView {
    const session = this.#host.alertService.snapshot().sessions.find((candidate) => candidate.key === key)
    if (!session) throw new Error('No such session')
    return session
  }
}
