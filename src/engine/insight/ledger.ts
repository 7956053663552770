import { ChangedFiles } from './changed-files.ts'
import { FindingList } from './findings.ts'
import { Spine } from './spine.ts'
import { Tally } from './tally.ts'
import { ToVerify } from './to-verify.ts'
import { Turns } from './turns.ts'
import type { FindingOptions } from './types.ts'
import { Workspace } from './workspace.ts'

/** What a session's own agent and all its sub-agents write to together. */
export function createLedger(options: FindingOptions) {
  const spine = new Spine()
  return {
    options,
    spine,
    turns: new Turns(spine),
    tally: new Tally(),
    findings: new FindingList(options.cap),
    toVerify: new ToVerify(),
    workspace: new Workspace(),
    changedFiles: new ChangedFiles(),
  }
}

export type Ledger = ReturnType<typeof createLedger>
