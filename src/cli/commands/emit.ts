import { loadIntake } from '../../agents/registry.ts'
import { cliWords } from '../../text/cli.ts'
import { excerpt } from '../../text/visible.ts'
import { openTerminal, warn } from '../terminal.ts'

const CAUSE_LENGTH = 200

export async function run(): Promise<void> {
  const words = cliWords(openTerminal().language)
  const { takeLines } = await loadIntake()
  await takeLines(process.stdin, (lineNumber, cause) => {
    warn(words.lineLeftOut(lineNumber, excerpt(cause, CAUSE_LENGTH)))
    process.exitCode = 1
  })
}
