import { basename } from 'node:path'
import type { SessionFacts } from '../../engine/events/events.ts'
import type { Row } from '../agent.ts'
import { asRow, asText } from '../shared/fields.ts'
import { findLead } from './teams.ts'

const SESSION_FILE = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/i
const MODES_THAT_NEVER_ASK: ReadonlySet<unknown> = new Set(['auto', 'bypassPermissions', 'dontAsk'])
/** The other SDK entry points also serve editors and desktop apps, where a user is present. */
const HEADLESS_ENTRY_POINTS: ReadonlySet<unknown> = new Set(['sdk-cli', 'claude-code-github-action'])
const IN_HIDDEN_FOLDER = /[\\/]\.[^\\/.]/

/** The model named on replies that Claude Code makes up itself. */
export const SYNTHETIC_MODEL = '<synthetic>'

/** Nearly every row repeats the facts of its session. This passes on only what has changed. */
export class LogFacts {
  readonly known: SessionFacts = {}
  /** Claude Code finds a session by its file's name, so that overrules the rows, which may be copies. */
  readonly idInName: string | undefined
  #hasCustomTitle = false
  #changes: SessionFacts | undefined

  constructor(private readonly file: string) {
    this.idInName = SESSION_FILE.exec(basename(file))?.[1]
  }

  /** A sub-agent's row in its parent's log. */
  isGuest(row: Row): boolean {
    return row.isSidechain === true && this.known.parentId === undefined
  }

  read(row: Row): SessionFacts | undefined {
    this.#changes = undefined
    if (this.known.id === undefined) this.#identify(row)
    if (this.known.id === undefined || this.isGuest(row)) return this.#changes

    // Later rows follow the shell's `cd`, so only the first names the workspace.
    if (this.known.cwd === undefined && typeof row.cwd === 'string') {
      this.#note('cwd', row.cwd)
      this.#joinTeam(row)
    }
    // A folder with no repository, or with no branch checked out, is logged as `HEAD`.
    if (row.gitBranch !== 'HEAD') this.#note('branch', asText(row.gitBranch) || undefined)
    this.#note('version', asText(row.version))
    this.#readExit(row)
    if (row.type === 'assistant') {
      const model = asText(asRow(row.message).model)
      if (model !== SYNTHETIC_MODEL) this.#note('model', model)
    } else {
      this.#readSettings(row)
    }
    return this.#changes
  }

  #identify(row: Row): void {
    const sessionId = asText(row.sessionId) ?? asText(row.parentSessionId)
    if (!sessionId) return
    const agentId = this.idInName === undefined ? asText(row.agentId) : undefined
    this.#note('id', agentId || this.idInName || sessionId)
    if (agentId) this.#note('parentId', sessionId)
  }

  /** A teammate in a pane of its own has a log like any session's. */
  #joinTeam({ teamName, agentName }: Row): void {
    if (this.known.parentId || typeof teamName !== 'string' || typeof agentName !== 'string') return
    const lead = findLead(this.file, teamName)
    if (lead === undefined || lead === this.known.id || agentName === 'team-lead') return
    this.#note('parentId', lead)
    this.#note('alias', `${agentName}@${teamName}`)
  }

  /** A plug-in's own session never asks anyone, or runs in the plug-in's data folder and not in a project. */
  #isPlugIn({ entrypoint, permissionMode }: Row): boolean {
    const { cwd = '', branch } = this.known
    const usesSdk = entrypoint === 'sdk-ts' || entrypoint === 'sdk-py'
    return usesSdk && (permissionMode === 'dontAsk' || (!branch && IN_HIDDEN_FOLDER.test(cwd)))
  }

  /** The totals are written on exit and on `/clear`. The result of a command that the exit cut off comes later. */
  #readExit({ type, toolUseResult }: Row): void {
    const goesOn = type === 'assistant' || type === 'api-request' || (type === 'user' && !toolUseResult)
    if (type === 'cost-state') this.#note('exited', true)
    else if (goesOn && this.known.exited) this.#note('exited', false)
  }

  #readSettings(row: Row): void {
    if (row.type === 'user' && typeof row.entrypoint === 'string') {
      this.#note('headless', HEADLESS_ENTRY_POINTS.has(row.entrypoint))
    }
    if (typeof row.permissionMode === 'string') {
      if (row.type === 'user' && (this.#isPlugIn(row) || this.known.drivenByProgram))
        this.#note('drivenByProgram', this.#isPlugIn(row))
      this.#note('approvals', MODES_THAT_NEVER_ASK.has(row.permissionMode) ? 'never' : 'unlogged')
    }
    // Both titles are appended again and again, and the user's own is the one that Claude Code shows.
    if (row.type === 'custom-title') {
      this.#hasCustomTitle = Boolean(row.customTitle)
      this.#note('title', asText(row.customTitle))
    } else if (row.type === 'ai-title' && !this.#hasCustomTitle) {
      this.#note('title', asText(row.aiTitle))
    }
  }

  #note<Name extends keyof SessionFacts>(name: Name, value: SessionFacts[Name]): void {
    if (value === undefined || value === this.known[name]) return
    this.known[name] = value
    this.#changes = { ...this.#changes, [name]: value }
  }
}
