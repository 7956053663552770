import { asRow, asText } from '../agents/shared/fields.ts'

export const SERVER_NAME = 'beckon'

/** How an agent is to start this installation of Beckon. */
export interface Launch {
  node: string
  script: string
  /** Every variable that tells Beckon where things are. One that is not set is undefined. */
  env: Record<string, string | undefined>
  platform: NodeJS.Platform
}

export type SetupPart = 'server' | 'hooks'

/** One of an agent's settings files. Its functions take text with no BOM, and throw for one to leave alone. */
export interface SettingsFile {
  path: string
  part: SetupPart
  /** What it holds when it holds nothing. */
  blank: string
  /** Returns the same text if Beckon is in it just so. */
  add(text: string, launch: Launch): string
  remove(text: string): string
  /** The program and script of each of Beckon's entries. */
  registered(text: string): string[][]
  /** Why the installed agent cannot use it. Beckon is then kept out of it. */
  unsupported?: 'no-bridge' | 'opens-windows'
}

/** All that `beckon setup` knows of one agent. */
export interface AgentSetup {
  files(home: string): SettingsFile[]
  /** The agent runs a new or changed hook only once its user has trusted it. */
  asksToTrustHooks?: boolean
}

/** Why a file that parses is left alone. `subject` is a key or a file. */
export class SettingsConflict extends Error {
  constructor(
    readonly reason: 'unexpected' | 'name-taken',
    readonly subject: string,
  ) {
    super(`${reason}: ${subject}`)
  }
}

export const definedEntries = <Value>(values: Record<string, Value | undefined>): [string, Value][] =>
  Object.entries(values).filter((entry): entry is [string, Value] => entry[1] !== undefined)

/** A stdio server as all agents describe one. What the user added to an earlier entry is kept. */
export function serverEntry({ node, script, env }: Launch, earlier?: unknown): Record<string, unknown> {
  const { env: earlierEnv, ...rest } = asRow(earlier)
  if (earlier !== undefined && !rest.command) throw new SettingsConflict('name-taken', SERVER_NAME)
  const variables = definedEntries({ ...asRow(earlierEnv), ...env })
  const entry = { ...rest, command: node, args: [script, 'mcp'] }
  return variables.length > 0 ? { ...entry, env: Object.fromEntries(variables) } : entry
}

export function serverPaths(entry: unknown): string[][] {
  if (entry === undefined) return []
  const { command, args } = asRow(entry)
  return [[command, Array.isArray(args) && args[0]].flatMap((word) => asText(word) ?? [])]
}
