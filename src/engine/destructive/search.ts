import type { Unchecked } from '../view/snapshot.ts'
import { Budget, MAX_TEXT } from './budget.ts'
import { type Call, LEFT_OUT, type Reading, type Script, withoutMarks } from './call.ts'
import { onlyTells } from './options.ts'
import type { PowerShellParser } from './powershell-parser.ts'
import { readBash } from './readers/bash.ts'
import { readCmd } from './readers/cmd.ts'
import { readInterpreted } from './readers/interpreted.ts'
import { readPowerShell } from './readers/powershell.ts'
import { CONFIGURATION_RULES } from './rules/configuration.ts'
import { DATABASE_RULES } from './rules/databases.ts'
import { DISK_RULES } from './rules/disks.ts'
import { FILE_RULES } from './rules/files.ts'
import { FRAMEWORK_RULES } from './rules/frameworks.ts'
import { GIT_RULES } from './rules/git.ts'
import { HOSTING_RULES } from './rules/hosting.ts'
import { HTTP_RULES } from './rules/http.ts'
import { SERVICE_RULES } from './rules/services.ts'
import { BATCH_WRAPPERS } from './wrappers/batches.ts'
import { CONSOLE_WRAPPERS } from './wrappers/consoles.ts'
import { PREFIX_WRAPPERS } from './wrappers/prefixes.ts'
import { REMOTE_WRAPPERS } from './wrappers/remotes.ts'
import { SCRIPT_WRAPPERS } from './wrappers/scripts.ts'
import { SQL_CLIENT_WRAPPERS } from './wrappers/sql-clients.ts'

const RULES = new Map([
  ...FILE_RULES,
  ...CONFIGURATION_RULES,
  ...DISK_RULES,
  ...GIT_RULES,
  ...DATABASE_RULES,
  ...FRAMEWORK_RULES,
  ...SERVICE_RULES,
  ...HOSTING_RULES,
  ...HTTP_RULES,
])
/** A program may be in several tables: `fly` runs both remote commands and SQL. */
const WRAPPERS = [
  PREFIX_WRAPPERS,
  SCRIPT_WRAPPERS,
  CONSOLE_WRAPPERS,
  SQL_CLIENT_WRAPPERS,
  BATCH_WRAPPERS,
  REMOTE_WRAPPERS,
]

/** A wrapper up to this long is shown whole, since its host or database matters too. */
const SHOWN_WHOLE = 120

/** `python3.12` is `python`, and `mkfs.ext4` is `mkfs`. */
const familyOf = (name: string): string =>
  /^(?:python|pypy|perl|ruby|php|mkfs|newfs)(?=[\d._])/.exec(name)?.[0] ?? name

const shown = (outer: string, inner: string): string =>
  outer.length <= SHOWN_WHOLE && !outer.includes('\n') && outer.includes(inner) ? outer : inner

/** Empty for a call that was read to its end and is harmless. */
export interface CheckResult {
  /** The first destructive simple command, as it was written. */
  part?: string
  /** Nothing destructive was found, but not all of the call could be judged. */
  unchecked?: Unchecked
}

/** Follows a script through everything that it runs, until one call breaks a rule. */
export class Search implements Reading {
  readonly budget = new Budget()
  part: string | undefined
  #lackedParser = false

  constructor(readonly powershell: PowerShellParser | undefined) {}

  get result(): CheckResult {
    if (this.part !== undefined) return { part: this.part.trim() }
    if (this.#lackedParser) return { unchecked: 'no-parser' }
    return this.budget.hasSkipped ? { unchecked: 'too-long' } : {}
  }

  meet(run: Call | Script, source: string): void {
    if (this.part !== undefined) return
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
    if (script.text.includes(LEFT_OUT)) this.budget.skip()
    if (language === 'powershell' && !this.powershell) this.#lackedParser = true
    const plain = { ...script, text: withoutMarks(script.text) }
    if (language === 'bash') readBash(plain, this)
    else if (language === 'powershell') readPowerShell(plain, this)
    else if (language === 'cmd') readCmd(plain, this)
    else readInterpreted({ ...plain, language }, this)
  }

  #judge(call: Call, source: string): void {
    const family = familyOf(call.name)
    const rule = RULES.get(family)
    const wrappers = WRAPPERS.flatMap((table) => table.get(family) ?? [])
    if (!rule && wrappers.length === 0) return
    const texts = [...call.args, call.input ?? '']
    if (!this.budget.spendOnWords(texts)) return
    if (texts.some((text) => text.length > MAX_TEXT)) return void this.budget.skip()
    if (DATABASE_RULES.has(family) && texts.some((text) => text.includes(LEFT_OUT))) this.budget.skip()
    const verdict = rule && !onlyTells(call.args) && rule(call)
    if (verdict) this.part = verdict === true ? source : withoutMarks(verdict)
    else
      for (const wrapper of wrappers) this.budget.repeat(wrapper(call), (inner) => this.meet(inner, source))
  }
}
