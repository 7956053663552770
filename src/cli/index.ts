#!/usr/bin/env node

import { beckonPaths } from '../store/paths.ts'

const args = process.argv.slice(2)

const rememberHomes = async () => (await import('../sessions/roots.ts')).rememberHomes(beckonPaths().data)

/** These judge only what they are given, and leave nothing behind. */
const isPure = args[0] === 'replay' || args[0] === 'demo' || args.some((arg) => /^--at(?:=|$)/.test(arg))

// An agent waits for the hook after every tool call, so it skips even the argument parser.
if (args[0] === 'hook' && !args.includes('--help') && !args.includes('-h')) {
  // An agent would show any complaint to its user, or take it for a refusal of the call.
  await Promise.allSettled([import('./commands/hook.ts').then(({ run }) => run(args[1])), rememberHomes()])
  process.exit(0)
} else {
  // A reader such as `head` may close the pipe at any time.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1))
  const isAnswered =
    args.join(' ') === 'status --line' && (await (await import('./status-line.ts')).printPublishedLine())
  if (!isAnswered) {
    const [{ runProgram }] = await Promise.all([import('./program.ts'), isPure || rememberHomes()])
    await runProgram(args)
  }
}
