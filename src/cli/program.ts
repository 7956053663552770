import { Command, Option } from 'commander'
import { version } from '../../package.json'
import { cliWords } from '../text/cli.ts'
import type { CliWords } from '../text/en/cli.ts'
import { visible } from '../text/visible.ts'
import { Refusal } from './refusal.ts'
import type { HelperThread } from './replay/start-helper.ts'
import { openTerminal, problemLine, warn } from './terminal.ts'

/** A command's code is loaded only when it is the one that runs. */
const lazy =
  <Args extends unknown[]>(load: () => Promise<{ run(...args: Args): unknown }>) =>
  async (...args: Args) =>
    void (await (await load()).run(...args))

function createProgram(help: CliWords['help'], helper?: HelperThread): Command {
  const titles: Record<string, string> = help.titles
  const program = new Command('beckon')
    .description(help.beckon)
    .version(version, '-v, --version', help.version)
    .helpOption('-h, --help', help.help)
    .helpCommand('help [command]', help.help)
    .configureOutput({
      outputError: (message) => warn(visible(message.replace(/^error: /, '').replace('\n(', ' ('))),
    })
    .configureHelp({ styleTitle: (title) => titles[title] ?? title })
  const command = (usage: string, description: string, parent = program) =>
    parent.command(usage).description(description)
  const withJson = (usage: string, description: string, parent = program) =>
    command(usage, description, parent).option('--json', help.json)

  program.command('start', { hidden: true }).action(lazy(() => import('./commands/start.ts')))
  withJson('watch', help.watch).action(lazy(() => import('./commands/watch.ts')))
  withJson('status', help.status)
    .option('--line', help.line)
    .addOption(new Option('--format <format>', help.format).choices(['text', 'waybar']).conflicts('json'))
    .option('--at <time>', help.at)
    .action(lazy(() => import('./commands/status.ts')))
  command('go [session]', help.go).action(lazy(() => import('./commands/go.ts')))
  withJson('wait [session]', help.wait)
    .option('--new', help.new)
    .option('--timeout <seconds>', help.timeout)
    .action(lazy(() => import('./commands/wait.ts')))
  withJson('replay <paths...>', help.replay)
    .option('--until <time>', help.until)
    .action(async (paths, options) => (await import('./commands/replay.ts')).run(paths, options, helper))
  withJson('report [session]', help.report).action(lazy(() => import('./commands/report.ts')))
  withJson('doctor', help.doctor).action(lazy(() => import('./commands/doctor.ts')))
  command('demo', help.demo).action(lazy(() => import('./commands/demo.ts')))
  command('setup [agent]', help.setup)
    .option('--remove', help.remove)
    .option('-y, --yes', help.yes)
    .action(lazy(() => import('./commands/setup.ts')))
  command('emit', help.emit).action(lazy(() => import('./commands/emit.ts')))
  command('mcp', help.mcp).action(lazy(() => import('./commands/mcp.ts')))
  // Only for the help: the entry point runs it before any of this is loaded.
  command('hook [agent]', help.hook)
  const sidecar = command('sidecar', help.sidecar)
  command('preview <session>', help.preview, sidecar).action(
    lazy(() => import('./commands/sidecar-preview.ts')),
  )
  withJson('estimate <paths...>', help.estimate, sidecar).action(
    lazy(() => import('./commands/sidecar-estimate.ts')),
  )
  return program
}

export async function runProgram(args: readonly string[], helper?: HelperThread): Promise<void> {
  const { language } = openTerminal()
  const program = createProgram(cliWords(language).help, helper)
  // Node exits with 13 when an `await` can never finish, and from `wait` that code means "dangerous".
  const onStalled = () => {
    warn(problemLine({ code: 'internal', detail: 'the command stopped before it had an answer' }, language))
    process.exit(1)
  }
  process.on('beforeExit', onStalled)
  try {
    await program.parseAsync(args.length > 0 ? args : ['start'], { from: 'user' })
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    warn(error.message)
    process.exitCode = 1
  } finally {
    process.off('beforeExit', onStalled)
  }
}
