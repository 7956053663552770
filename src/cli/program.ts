import { Command } from 'commander'
import manifest from '../../package.json'

const lazy =
  (name: string) =>
  async (...args: unknown[]) =>
    (await import(`./commands/${name}.ts`)).run(...args)

export async function runProgram(): Promise<void> {
  const program = new Command('beckon').version(manifest.version).action(lazy('start'))
  program.command('watch').option('--json').option('--snapshots').action(lazy('watch'))
  program.command('status').option('--json').option('--line').option('--at <time>').action(lazy('status'))
  program.command('wait').option('--json').option('--timeout <seconds>').option('--new').action(lazy('wait'))
  program.command('replay <paths...>').option('--json').option('--until <time>').action(lazy('replay'))
  program.command('report [session]').option('--json').action(lazy('report'))
  program.command('doctor').option('--json').action(lazy('doctor'))
  program.command('demo').action(lazy('demo'))
  program.command('mcp').action(lazy('mcp'))
  program.command('setup [agent]').option('--remove').option('--yes').action(lazy('setup'))
  const sidecar = program.command('sidecar')
  sidecar.command('preview <session>').action(lazy('sidecar-preview'))
  sidecar.command('estimate <paths...>').option('--json').action(lazy('sidecar-estimate'))
  await program.parseAsync()
}
