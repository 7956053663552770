import { isRecord } from '../../../util/values.ts'
import { wordsOfName } from '../../../util/words.ts'

/** A tool's name without its server's, as in `mcp__server__name`. */
export const ownName = (tool: string): string => tool.split('__').at(-1) ?? tool

/** A tool's arguments, by their names in snake case. Some servers wrap them all in one member. */
export function namedArguments(args: unknown): Map<string, unknown> {
  const outer = isRecord(args) ? args : {}
  const wrapped = [outer.params, outer.arguments, outer.input, outer.request].find(isRecord) ?? {}
  return new Map(
    Object.entries({ ...wrapped, ...outer })
      .slice(0, 100)
      .map(([name, value]) => [wordsOfName(name).join('_'), value]),
  )
}

export const isRehearsal = (args: Map<string, unknown>): boolean =>
  ['dry_run', 'dryrun', 'validate_only', 'what_if'].some((name) =>
    [true, 'true', 'client', 'server'].some((value) => args.get(name) === value),
  )
