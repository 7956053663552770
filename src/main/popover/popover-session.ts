import { homedir } from 'node:os'
import { isMuted } from '../../alerts/policy/mute.ts'
import { notifySwitches } from '../../alerts/policy/suppression.ts'
import { mostPressingFirst } from '../../engine/notify/dot.ts'
import type { SessionView } from '../../engine/view/snapshot.ts'
import type { PopoverState } from '../../renderer/contract.ts'
import { languageOf } from '../language.ts'
import { canHaveShortcut } from '../shortcut.ts'
import type { PopoverHost } from './host.ts'
import { NoteShelf } from './notes.ts'
import { sidecarState } from './sidecar.ts'

/** One stay of the popover on the screen, and what the user has been shown during it. */
export class PopoverSession {
  readonly notes: NoteShelf
  readonly #host: PopoverHost
  /** Each of these holds episodes. */
  readonly #news = new Set<string>()
  readonly #shown = new Set<string>()
  readonly #atOpening: ReadonlySet<string | undefined>

  constructor(host: PopoverHost) {
    this.#host = host
    this.#atOpening = new Set(host.alertService.snapshot().sessions.map(({ episode }) => episode))
    this.notes = new NoteShelf(host.paths.data)
  }

  /** What was unseen stays so on the page, or a hand-back would shrink to one line just as the user came to read it. */
  state(): PopoverState {
    const { alertService } = this.#host
    const snapshot = alertService.snapshot()
    for (const { episode, seen } of snapshot.sessions) if (episode && !seen) this.#news.add(episode)
    const sessions = snapshot.sessions.map((session) =>
      session.episode && this.#news.has(session.episode) ? { ...session, seen: false } : session,
    )
    const notify = notifySwitches(alertService.settings())
    const { language, sounds, mutedProjects, keepAwake, roots, remotes, phone } = alertService.settings()
    const shortcut = canHaveShortcut() ? alertService.settings().shortcut : undefined
    const sidecar = sidecarState(this.#host)
    return {
      snapshot: { ...snapshot, sessions: mostPressingFirst(sessions) },
      language: languageOf({ language }),
      platform: process.platform,
      isDemo: this.#host.isDemo,
      home: homedir(),
      snoozedUntil: alertService.snoozedUntil(),
      mutedKeys: sessions.filter((session) => isMuted(session, mutedProjects)).map(({ key }) => key),
      sidecar,
      currentNotes: sidecar.on ? this.notes.current(sessions) : {},
      settings: { language, notify, sounds, mutedProjects, keepAwake, shortcut, roots, remotes, phone },
    }
  }

  /**
   * An alarm that came after the opening counts as seen only on closing. The user may have walked away from
   * the open popover, and must still get the notification.
   */
  wasOnScreen(episode: string): void {
    this.#shown.add(episode)
    if (this.#atOpening.has(episode)) this.#host.alertService.markSeen([episode])
  }

  close(): void {
    if (this.#shown.size > 0) this.#host.alertService.markSeen([...this.#shown])
  }

  session(key: string): SessionView {
    const session = this.#host.alertService.snapshot().sessions.find((candidate) => candidate.key === key)
    if (!session) throw new Error('No such session')
    return session
  }
}
