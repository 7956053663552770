import { rememberHomes } from '../sessions/roots.ts'
import { beckonPaths } from '../store/paths.ts'
import { runProgram } from './program.ts'
import type { HelperThread } from './replay/start-helper.ts'

/** These judge only what they are given, and leave nothing behind. */
const isPure = (args: readonly string[]): boolean =>
  args[0] === 'replay' || args[0] === 'demo' || args.some((arg) => /^--at(?:=|$)/.test(arg))

export async function run(args: readonly string[], helper?: HelperThread): Promise<void> {
  if (!isPure(args)) await rememberHomes(beckonPaths().data)
  await runProgram(args, helper)
}
