import { existsSync } from 'node:fs'
import { createInterface } from 'node:readline'
import type { SettingsFile } from '../../setup/agent-setup.ts'
import { diffOf } from '../../setup/diff.ts'
import { backupOf, replaceFile } from '../../setup/disk.ts'
import { type Change, joinByPath, planChange } from '../../setup/plan.ts'
import { describeFault } from '../../setup/registrations.ts'
import { ownLaunch, setupTargets, type Target } from '../../setup/targets.ts'
import { removePendingRequests } from '../../store/hook-payloads.ts'
import { removePromptReports } from '../../store/open-prompts.ts'
import { beckonPaths } from '../../store/paths.ts'
import type { SetupWords } from '../../text/en/setup.ts'
import { setupWords } from '../../text/setup.ts'
import { visible } from '../../text/visible.ts'
import { Refusal } from '../refusal.ts'
import { openTerminal, paint, print, warn } from '../terminal.ts'

const DIFF_STYLES = { file: 'bold', range: 'dim', kept: 'dim', added: 'green', removed: 'red' } as const

interface Step extends Change {
  target: Target
  file: SettingsFile
}

async function chooseTargets(
  agentId: string | undefined,
  remove: boolean,
  words: SetupWords,
): Promise<Target[]> {
  const all = await setupTargets()
  const chosen = all.filter(({ agent, home }) =>
    agentId ? agent.id === agentId : remove || existsSync(home),
  )
  if (chosen.length > 0) return chosen
  const ids = all.map(({ agent }) => agent.id).join(', ')
  throw new Refusal(agentId ? words.noSuchAgent(visible(agentId), ids) : words.noAgents(ids))
}

/** The other files go on, and the exit code tells. */
function leaveAlone({ path }: SettingsFile, why: string, words: SetupWords): void {
  warn(words.leftAlone(visible(path), why))
  process.exitCode = 1
}

function planSteps(target: Target, remove: boolean, words: SetupWords): Step[] {
  return joinByPath(target.files).flatMap((file) => {
    if (file.unsupported && !remove) print(words.noHooks[file.unsupported](target.agent.name), '')
    try {
      const change = planChange(file, ownLaunch(), remove)
      return change ? { target, file, ...change } : []
    } catch (error) {
      leaveAlone(file, describeFault(error, words), words)
      return []
    }
  })
}

/** Input that ends without an answer is a no. */
async function confirm(words: SetupWords): Promise<boolean> {
  process.stdout.write(words.question)
  const lines = createInterface({ input: process.stdin })
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next()
  lines.close()
  // A pipe that stays open would keep the command from ending.
  process.stdin.destroy()
  if (!process.stdin.isTTY) print('')
  return words.yes.includes(answer.trim().toLowerCase())
}

function apply({ file, before, after }: Step, words: SetupWords): boolean {
  try {
    if (replaceFile(file.path, before, after)) {
      const path = visible(file.path)
      if (before === undefined) print(words.created(path))
      else if (after === undefined) print(words.deleted(path))
      else print(words.changed(path, visible(backupOf(file.path))))
      return true
    }
    leaveAlone(file, words.changedMeanwhile, words)
  } catch (error) {
    leaveAlone(file, describeFault(error, words), words)
  }
  return false
}

function tellWhatIsNext(done: readonly Step[], remove: boolean, words: SetupWords): void {
  for (const target of new Set(done.map((step) => step.target))) {
    print(words.restart(target.agent.name))
    const addedHooks = done.some(
      (step) => step.target === target && step.file.part === 'hooks' && !step.file.unsupported,
    )
    if (addedHooks && target.asksToTrustHooks && !remove) print(words.trust(target.agent.name))
  }
}

export async function run(
  agentId: string | undefined,
  options: { remove?: boolean; yes?: boolean },
): Promise<void> {
  const words = setupWords(openTerminal().language)
  const remove = options.remove ?? false
  const targets = await chooseTargets(agentId, remove, words)
  const steps = targets.flatMap((target) => planSteps(target, remove, words))
  if (steps.length === 0)
    return print(process.exitCode ? words.nothingChanged : words.nothingToDo[remove ? 'remove' : 'add'])
  for (const step of steps)
    print(...diffOf(step.file.path, step).map(({ kind, text }) => paint(DIFF_STYLES[kind], text)), '')
  if (!options.yes && !(await confirm(words))) return print(words.nothingChanged)
  const done = steps.filter((step) => apply(step, words))
  if (remove) removePendingRequests(beckonPaths().data, Date.now(), () => true)
  if (remove) for (const { target } of done) removePromptReports(beckonPaths().data, target.agent.id)
  tellWhatIsNext(done, remove, words)
}
