import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Reply } from './model/reply.ts'
import type { ScriptedModel } from './model/scripted-model.ts'
import type { Observer } from './observer.ts'
import type { Terminal } from './terminal.ts'

/** All that differs between agents. Each file in `agents/` exports one, as `agent`. */
export interface RealAgent {
  /** Its name on npm, and the release that the scenarios last passed on. */
  package: string
  release: string
  /** Dependencies that must be held at a version. */
  overrides?: Record<string, string>
  command: string[]
  /** Matches the command lines of its own processes, and not those of the commands that it runs. */
  process: RegExp
  /** What points it at the scripted model and keeps it offline. The paths of `files` are below HOME. */
  env: Record<string, string>
  files: Record<string, string | object>
  /** Its folder below HOME, and the files there that a recording keeps. */
  home: string
  sessionFiles: RegExp
  /** What the screen shows once it takes a prompt, and while it asks for an approval. */
  ready: RegExp
  approval: RegExp
  /** The arguments with which it runs commands and Beckon's MCP tools unasked. */
  allowAll: string[]
  newSession: string
  /** The keys that accept a new hook, where it asks at its next start. */
  trustHooks?: string[]
  /** Replies of the model that call its tools. */
  shell(command: string): Reply
  question(text: string, options: string[]): Reply
  beckonTool(name: string, input?: object): Reply
  scenarios: Record<string, Scenario>
}

export interface Run {
  id: string
  agent: RealAgent
  terminal: Terminal
  model: ScriptedModel
  beckon: Observer
}

export type Scenario = (run: Run) => Promise<void>

export const AGENT_IDS = readdirSync(join(import.meta.dirname, 'agents')).map((file) => basename(file, '.ts'))

export const loadAgent = async (id: string): Promise<RealAgent> => (await import(`./agents/${id}.ts`)).agent
