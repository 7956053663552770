import { Command } from 'commander'
import { version } from '../../package.json'
import type { CliWords } from '../text/cli/en.ts'
import { cliWords } from '../text/cli/index.ts'
import { Refusal } from './refusal.ts'
import { openTerminal, warn } from './terminal.ts'

const lazy =
  (name: string) =>
  async (...args: unknown[]) =>
    (await import(`./commands/${name}.ts`)).run(...args)

function createProgram(help: CliWords['help']): Command {
  const titles: Record<string, string> = help.titles
  const program = new Command('beckon')
    .description(help.beckon)
    .version(version, '-v, --version', help.version)
    .helpOption('-h, --help', help.help)
    .helpCommand('help [command]', help.help)
    .configureHelp({ styleTitle: (title) => titles[title] ?? title })
  const command = (usage: string, description: string, parent = program) =>
    parent.command(usage).description(description)
  const withJson = (usage: string, description: string, parent = program) =>
    command(usage, description, parent).option('--json', help.json)

  program.command('start', { hidden: true }).action(lazy('start'))
  withJson('watch', help.watch).action(lazy('watch'))
  withJson('status', help.status)
    .option('--line', help.line)
    .option('--at <time>', help.at)
    .action(lazy('status'))
  withJson('wait', help.wait)
    .option('--new', help.new)
    .option('--timeout <seconds>', help.timeout)
    .action(lazy('wait'))
  withJson('replay <paths...>', help.replay).option('--until <time>', help.until).action(lazy('replay'))
  withJson('report [session]', help.report).action(lazy('report'))
  withJson('doctor', help.doctor).action(lazy('doctor'))
  command('demo', help.demo).action(lazy('demo'))
  command('setup [agent]', help.setup)
    .option('--remove', help.remove)
    .option('-y, --yes', help.yes)
    .action(lazy('setup'))
  command('mcp', help.mcp).action(lazy('mcp'))
  command('hook [agent]', help.hook).action(lazy('hook'))
  const sidecar = command('sidecar', help.sidecar)
  command('preview <session>', help.preview, sidecar).action(lazy('sidecar-preview'))
  withJson('estimate <paths...>', help.estimate, sidecar).action(lazy('sidecar-estimate'))
  return program
}

export async function runProgram(args: readonly string[]): Promise<void> {
  // A reader such as `head` may close the pipe at any time.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1))
  const program = createProgram(cliWords(openTerminal().language).help)
  try {
    await program.parseAsync(args.length > 0 ? args : ['start'], { from: 'user' })
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    warn(error.message)
    process.exitCode = 1
  }
}
