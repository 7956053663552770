#!/usr/bin/env node

const args = process.argv.slice(2)

// An agent waits for the hook after every tool call, so it skips even the argument parser.
if (args[0] === 'hook' && !args.includes('--help') && !args.includes('-h')) {
  // An agent would show any complaint to its user, or take it for a refusal of the call.
  await import('./commands/hook.ts').then(({ run }) => run(args[1])).catch(() => {})
  process.exit(0)
} else {
  const isAnswered =
    args.join(' ') === 'status --line' && (await (await import('./status-line.ts')).printPublishedLine())
  if (!isAnswered) await (await import('./program.ts')).runProgram(args)
}

export {}
