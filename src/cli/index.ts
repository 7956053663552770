#!/usr/bin/env node

import { loadPrecompiled } from './precompiled.ts'
import { startHelper } from './replay/start-helper.ts'

const hook = () => loadPrecompiled<typeof import('./commands/hook.ts')>('./hook.cjs')
const statusLine = () => loadPrecompiled<typeof import('./status-line.ts')>('./status-line.cjs')
const runOnly = (command: string) => loadPrecompiled<typeof import('./run.ts')>(`./${command}.cjs`)

const args = process.argv.slice(2)

// An agent waits for the hook after every tool call, so it skips even the argument parser.
if (args[0] === 'hook' && !args.includes('--help') && !args.includes('-h')) {
  await hook().run(args[1])
  process.exit(0)
} else {
  // A reader such as `head` may close the pipe at any time.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1))
  const line = /^status --line(?: --format[ =](waybar))?$/.exec(args.join(' '))
  const isAnswered = line && (await statusLine().printPublishedLine(line[1] ? 'waybar' : 'text'))
  if (args[0] === 'replay') {
    const helper = startHelper(args.slice(1))
    await runOnly('replay').run(args, helper)
  } else if (!isAnswered) {
    await (args[0] === 'status' ? runOnly('status') : await import('./run.ts')).run(args)
  }
}
