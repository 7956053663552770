import { agentById } from '../agents/registry.ts'
import { isMuted } from '../alerts/policy/mute.ts'
import type { AlertService } from '../alerts/types.ts'
import { MINUTE } from '../engine/time.ts'
import type { Note } from '../engine/view/notes.ts'
import type { Problem, SessionView, Snapshot } from '../engine/view/snapshot.ts'
import { systemClock } from '../monitor/clock.ts'
import type { Clock } from '../monitor/types.ts'
import { appendToNotes, notesFile, readNotes } from '../store/notes.ts'
import { chooseLanguage, type Language } from '../text/language.ts'
import { SIDECAR_WORDS } from '../text/notes/index.ts'
import { messageOf } from '../util/errors.ts'
import { modelToFollow } from './endpoint.ts'
import { Follower } from './follower.ts'
import { NoteModel, type NoteModelOptions } from './note-model.ts'
import { questionOf } from './request.ts'
import type { Trouble } from './trouble.ts'

/** An event older than this is history, even if it has only now reached the log. */
const LIVE_MS = MINUTE

export interface SidecarOptions extends Pick<NoteModelOptions, 'dataFolder' | 'storedKey'> {
  systemLocale: string
  clock?: Clock
  onNote?(session: SessionView, note: Note): void
}

/** Takes notes on this machine's sessions from now on. It only listens to the monitor, so it cannot touch a verdict. */
export class NoteTaker {
  readonly #clock: Clock
  readonly #startedAt: number
  readonly #noteModel: NoteModel
  readonly #followers = new Map<string, Follower>()
  /** The sessions whose request is on its way. */
  readonly #inFlight = new Set<string>()
  readonly #unsubscribe: (() => void)[]
  #sessions = new Map<string, SessionView>()

  constructor(
    private readonly alertService: AlertService,
    private readonly options: SidecarOptions,
  ) {
    this.#clock = options.clock ?? systemClock
    this.#startedAt = this.#clock.now()
    this.#noteModel = new NoteModel({
      ...options,
      clock: this.#clock,
      settings: alertService.settings().sidecar,
      onTrouble: (trouble) => this.#report('endpoint', trouble && this.#problemOf(trouble)),
      onSaved: (problem) => this.#report('spending', problem),
    })
    const { monitor } = alertService
    this.#list(monitor.snapshot())
    this.#unsubscribe = [
      monitor.on('snapshot', (snapshot) => this.#list(snapshot)),
      monitor.on('event', (key, { kind }) => kind !== 'heartbeat' && this.#wake(key)),
      // A new log's first prompt is read before the log counts as watched, so only this tells of it.
      monitor.on('change', ({ session }) => session.state === 'running' && this.#wake(session.key)),
    ]
  }

  close(): void {
    for (const stop of this.#unsubscribe) stop()
    this.#sessions.clear()
    this.#noteModel.close()
    for (const source of ['endpoint', 'spending', 'notes', 'internal']) this.#report(source, undefined)
  }

  get #language(): Language {
    return chooseLanguage(this.alertService.settings().language, this.options.systemLocale)
  }

  #list({ sessions }: Snapshot): void {
    this.#sessions = new Map(sessions.map((session) => [session.key, session]))
    for (const key of this.#followers.keys()) {
      const reason = this.#sessions.get(key)?.reason ?? 'closed'
      if (reason === 'closed' || reason === 'expired') this.#followers.delete(key)
    }
  }

  /** After the monitor has judged and announced what it read, so that no alarm waits for the sidecar. */
  #wake(key: string): void {
    setImmediate(() =>
      this.#considerNote(key).catch((error) =>
        this.#report('internal', { code: 'internal', detail: messageOf(error) }),
      ),
    )
  }

  async #considerNote(key: string): Promise<void> {
    const session = this.#sessions.get(key)
    const follower = session && !this.#isMuted(key) && this.#followerOf(session)
    if (!follower) return
    await follower.catchUp()
    if (!follower.scheduler.takeMoment(this.#clock.now())) return
    const hasRoom =
      !this.#inFlight.has(key) && this.#inFlight.size < this.alertService.settings().sidecar.maxInflight
    if (!hasRoom || !this.#noteModel.isAvailable) return
    this.#inFlight.add(key)
    try {
      if ((await this.alertService.isSender()) && !this.#isMuted(key)) await this.#takeNote(session, follower)
    } finally {
      this.#inFlight.delete(key)
    }
  }

  /** The log may know of a change of folder before the snapshot does. A session that is gone counts as muted. */
  #isMuted(key: string): boolean {
    const listed = this.#sessions.get(key)?.cwd
    if (listed === undefined) return true
    const folders = [listed, this.#followers.get(key)?.recentSteps.thread.facts.cwd ?? listed]
    return folders.some((cwd) => isMuted({ cwd }, this.alertService.settings().mutedProjects))
  }

  #followerOf({ key, agent: agentId, files: [file] }: SessionView): Follower | undefined {
    const agent = agentById(agentId)
    if (agent && file && this.#followers.get(key)?.options.file !== file) {
      const isLive = ({ at }: { at: number }) => at >= Math.max(this.#startedAt, this.#clock.now() - LIVE_MS)
      this.#followers.set(key, new Follower({ agent, file, settings: this.alertService.settings(), isLive }))
    }
    return this.#followers.get(key)
  }

  async #takeNote(session: SessionView, follower: Follower): Promise<void> {
    const file = notesFile(this.options.dataFolder, session.key)
    const { recentSteps, scheduler } = follower
    scheduler.asked(this.#clock.now())
    const prediction = follower.openPrediction((score) =>
      this.#report('notes', appendToNotes(file, { score })),
    )
    const note = await this.#noteModel.consult({
      question: questionOf(recentSteps, readNotes(file).notes.at(-1), this.#language),
      followedModel: modelToFollow(session.agent, recentSteps.thread.facts.model),
      isStillWanted: () => !this.#isMuted(session.key),
    })
    if (!note) return
    this.#report('notes', appendToNotes(file, { note }))
    if (note.predict) prediction.predict(note.predict)
    this.options.onNote?.(session, note)
  }

  #problemOf({ kind, detail }: Trouble): Problem {
    const what = SIDECAR_WORDS[this.#language].trouble[kind]
    const { host } = this.#noteModel.endpoint
    return { code: 'sidecar-stopped', host, detail: detail ? `${what} (${detail})` : what }
  }

  #report(source: string, problem: Problem | undefined): void {
    this.alertService.setProblems(`sidecar ${source}`, problem ? [problem] : [])
  }
}
