import { Budget } from './budget.ts'
import { type Call, type Reading, type Script, withoutMarks } from './call.ts'
import { onlyTells } from './options.ts'
import type { PowerShellParser } from './powershell-parser.ts'
import { readBash } from './readers/bash.ts'
import { readCmd } from './readers/cmd.ts'
import { readInterpreted } from './readers/interpreted.ts'
import { readPowerShell } from './readers/powershell.ts'
import { DATABASE_RULES } from './rules/databases.ts'
import { DISK_RULES } from './rules/disks.ts'
import { FILE_RULES } from './rules/files.ts'
import { GIT_RULES } from './rules/git.ts'
import { SERVICE_RULES } from './rules/services.ts'
import { BATCH_WRAPPERS } from './wrappers/batches.ts'
import { PREFIX_WRAPPERS } from './wrappers/prefixes.ts'
import { REMOTE_WRAPPERS } from './wrappers/remotes.ts'
import { SCRIPT_WRAPPERS } from './wrappers/scripts.ts'

const RULES = new Map([...FILE_RULES, ...GIT_RULES, ...DATABASE_RULES, ...SERVICE_RULES, ...DISK_RULES])
const WRAPPERS = new Map([...PREFIX_WRAPPERS, ...SCRIPT_WRAPPERS, ...BATCH_WRAPPERS, ...REMOTE_WRAPPERS])

/** A wrapper up to this long is shown whole, since its host or database matters too. */
const SHOWN_WHOLE = 120

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`. */
const familyOf = (name: string): string =>
  /^(?:python|pypy|perl|ruby|php|mkfs|newfs)(?=[\d._])/.exec(name)?.[0] ?? name

const shown = (outer: string, inner: string): string =>
  outer.length <= SHOWN_WHOLE && !outer.includes('\n') && outer.includes(inner) ? outer : inner

/** Follows a script through everything that it runs, until one call breaks a rule. */
class Search implements Reading {
  readonly budget = new Budget()
  part: string | undefined

  constructor(readonly powershell: PowerShellParser | undefined) {}

  meet(run: Call | Script, source: string): void {
    this.budget.descend(() => {
      // Each shell and wrapper works on a copy of the variables.
      this.budget.spend(run.scope.variables.size * 10)
      if ('language' in run) this.#read(run)
      else this.#judge(run, source)
      if (this.part === undefined) return
      this.part = shown(source, this.part)
      this.budget.end()
    })
  }

  #read(script: Script): void {
    if (!this.budget.spend(script.text.length)) return
    const { language } = script
    const plain = { ...script, text: withoutMarks(script.text) }
    if (language === 'bash') readBash(plain, this)
    else if (language === 'powershell') readPowerShell(plain, this)
    else if (language === 'cmd') readCmd(plain, this)
    else readInterpreted({ ...plain, language }, this)
  }

  #judge(call: Call, source: string): void {
    const family = familyOf(call.name)
    const rule = RULES.get(family)
    const wrapper = WRAPPERS.get(family)
    if (!rule && !wrapper) return
    if (!this.budget.spendOnWords(call.args) || !this.budget.spend(call.input?.length ?? 0)) return
    const verdict = rule && !onlyTells(call.args) && rule(call)
    if (verdict) this.part = verdict === true ? source : withoutMarks(verdict)
    else for (const inner of wrapper?.(call) ?? []) this.meet(inner, source)
  }
}

export function destructivePart(
  script: Script,
  powershell: PowerShellParser | undefined,
): string | undefined {
  const search = new Search(powershell)
  search.meet(script, '')
  return search.part?.trim()
}
