import { statSync } from 'node:fs'
import { setFlagsFromString } from 'node:v8'
import { presentEvidence } from '../../engine/view/evidence.ts'
import { type ReplayChange, replaySession } from '../../replay/replay.ts'
import type { LogIdentity } from '../../sessions/identify.ts'
import { cliWords } from '../../text/cli.ts'
import { formatPercent } from '../../text/format.ts'
import type { Language } from '../../text/language.ts'
import { changeLine } from '../change-line.ts'
import { findSessions } from '../find-logs.ts'
import { parseTime } from '../parse-time.ts'
import { Progress } from '../progress.ts'
import { openTerminal, print, problemLine, toJson, warn } from '../terminal.ts'

const bytesOf = (logs: readonly LogIdentity[]): number =>
  logs.reduce((sum, { file }) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0)

function replayJson({ at, notify, log, verdict }: ReplayChange): string {
  const { agent, id = '', file } = log
  const { state, reason, since, cause } = verdict
  const evidence = presentEvidence(verdict.evidence)
  return toJson({ at, agent: agent.id, id, state, reason, notify, since, cause, evidence, file })
}

const replayLine = ({ at, notify, view }: ReplayChange, language: Language): string =>
  changeLine({ at, notify, session: view() }, language, Date.now())

export async function run(paths: string[], options: { json?: boolean; until?: string }): Promise<void> {
  const { settings, language, problems } = openTerminal()
  const words = cliWords(language)
  const until = parseTime('--until', options.until, language)
  const sessions = await findSessions(paths, language)
  // Each new kind of row undoes some optimised code, and V8 redoes small functions much sooner than large ones.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200')
  const totalBytes = bytesOf(sessions.flat())
  const progress = new Progress()
  const unprinted: string[] = []
  let readBytes = 0
  let changes = 0

  function onChange(change: ReplayChange): void {
    changes++
    unprinted.push(options.json ? replayJson(change) : replayLine(change, language))
  }
  function flush(): void {
    if (unprinted.length === 0) return
    if (process.stdout.isTTY) progress.clear()
    print(unprinted.splice(0).join('\n'))
  }
  for (const [index, logs] of sessions.entries()) {
    const onProgress = (bytes: number) => {
      flush()
      readBytes += bytes
      progress.show(() =>
        words.replaying(index + 1, sessions.length, formatPercent(readBytes / totalBytes, language)),
      )
    }
    problems.push(
      ...(await replaySession(logs, { shellTools: settings.shellTools, until, onChange, onProgress })),
    )
  }
  flush()
  progress.clear()
  for (const problem of problems) warn(problemLine(problem, language))
  if (changes === 0 && !options.json) print(words.noChanges)
}
