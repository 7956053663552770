import { isDeepStrictEqual } from 'node:util'
import type { JSONPath } from 'jsonc-parser'
import type { Row } from '../agents/agent.ts'
import { asRow } from '../agents/shared/fields.ts'
import { definedEntries, type Launch, type SettingsFile } from './agent-setup.ts'
import { hookArguments, hookLine, isHookArguments, isHookLine, pathsOfHookLine } from './hook-line.ts'
import { removeValue, setValue, valueAt } from './json-edits.ts'

/** The agent's own limit is minutes. The hook gives up long before this one. */
const TIMEOUT_SECONDS = 5

export interface HooksFileOptions {
  path: string
  agentId: string
  events: readonly string[]
  /** The variables that the agent's hooks need, beside those for Beckon's own folders. */
  variables?: readonly string[]
  /** More members for each hook, or other values for the usual ones. */
  members?: Row
  /** The hook's command exits with 0 even if Beckon or Node is gone. */
  mustNotFail?: boolean
  /** More members for each hook on Windows. */
  onWindows?: Row
  /** The agent runs a hook that has `args` without a shell. On Windows that saves a PowerShell at each tool call. */
  takesArguments?: boolean
}

interface OwnHook {
  event: string
  group: JSONPath
  path: JSONPath
  hook: Row
  isAlone: boolean
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [])

function ownHooks(text: string): OwnHook[] {
  return Object.entries(asRow(valueAt(text, ['hooks']))).flatMap(([event, groups]) =>
    listOf(groups).flatMap((entry, groupIndex) =>
      listOf(asRow(entry).hooks).flatMap((hook, index, { length }) => {
        const { command, args } = asRow(hook)
        const group = ['hooks', event, groupIndex]
        return isHookLine(command) || isHookArguments(args)
          ? { event, group, path: [...group, 'hooks', index], hook: asRow(hook), isAlone: length === 1 }
          : []
      }),
    ),
  )
}

function updateMember(text: string, own: OwnHook, name: string, wanted: Row): string {
  if (isDeepStrictEqual(own.hook[name], wanted[name])) return text
  const path = [...own.path, name]
  return name in wanted ? setValue(text, path, wanted[name]) : removeValue(text, path)
}

const pathsOf = ({ hook: { command, args } }: OwnHook): string[] =>
  isHookArguments(args) ? [command, args[0]].map(String) : pathsOfHookLine(String(command))

/** An agent may record its user's trust by position, so a hook is updated where it is, and a new one comes last. */
function addHook(text: string, event: string, hook: Row): string {
  const own = ownHooks(text).find((found) => found.event === event)
  if (own) return updateMember(updateMember(text, own, 'command', hook), own, 'args', hook)
  const position = listOf(valueAt(text, ['hooks', event])).length
  return setValue(text, ['hooks', event, position], { hooks: [hook] })
}

/** A JSON file in the shape that most agents use: `{ hooks: { EVENT: [{ hooks: [{ type, command }] }] } }`. */
export function hooksFile({
  path,
  agentId,
  events,
  variables = [],
  members,
  mustNotFail,
  onWindows,
  takesArguments,
}: HooksFileOptions): SettingsFile {
  function hookFor(launch: Launch): Row {
    const isNeeded = ([name]: [string, unknown]) => /^(?:BECKON|XDG)_/.test(name) || variables.includes(name)
    const env = Object.fromEntries(Object.entries(launch.env).filter(isNeeded))
    // Only a shell can set variables.
    const skipsShell = takesArguments && launch.platform === 'win32' && definedEntries(env).length === 0
    const start = skipsShell
      ? { command: launch.node, args: hookArguments(launch, agentId) }
      : { command: hookLine({ ...launch, env }, agentId, mustNotFail) }
    return {
      type: 'command',
      ...start,
      timeout: TIMEOUT_SECONDS,
      ...members,
      ...(launch.platform === 'win32' && onWindows),
    }
  }
  return {
    path,
    part: 'hooks',
    blank: '{}\n',
    add: (text, launch) => events.reduce((edited, event) => addHook(edited, event, hookFor(launch)), text),
    remove: (text) =>
      ownHooks(text).reduceRight(
        (edited, own) => removeValue(edited, own.isAlone ? own.group : own.path),
        text,
      ),
    registered: (text) => ownHooks(text).map(pathsOf),
  }
}
