#!/usr/bin/env node

// An agent waits for the hook after every tool call, so it skips even the argument parser.
if (process.argv[2] === 'hook' && process.argv.length <= 4 && !process.argv[3]?.startsWith('-')) {
  const name = 'hook'
  await (await import(`./commands/${name}.ts`)).run(process.argv[3])
} else {
  await (await import('./program.ts')).runProgram(process.argv.slice(2))
}

export {}
