// Runs a real agent against a scripted model, with Beckon beside it. See docs/real-agents.md.
if (Number.parseInt(process.versions.node, 10) < 24 || process.platform !== 'linux') {
  console.error('The real agents are run on Linux, with Node 24 or later.')
  process.exit(2)
}
await import('./real-agents/command.ts')
