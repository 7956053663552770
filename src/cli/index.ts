#!/usr/bin/env node

const args = process.argv.slice(2)

// An agent waits for the hook after every tool call, so it skips even the argument parser.
if (args[0] === 'hook' && !args.includes('--help') && !args.includes('-h')) {
  await (await import('./commands/hook.ts')).run(args[1])
  process.exit(0)
} else {
  // A reader such as `head` may close the pipe at any time.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1))
  const line = /^status --line(?: --format[ =](waybar))?$/.exec(args.join(' '))
  const isAnswered =
    line && (await (await import('./status-line.ts')).printPublishedLine(line[1] ? 'waybar' : 'text'))
  if (!isAnswered) {
    const readsOnce = args[0] === 'status' || args[0] === 'replay'
    await (await (readsOnce ? import('./run-once.ts') : import('./run.ts'))).run(args)
  }
}

export {}
