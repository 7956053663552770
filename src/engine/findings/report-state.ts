import type { checkCall } from '../destructive/index.ts'
import { ChangedFiles } from './changed-files.ts'
import { FindingList } from './findings.ts'
import { Spine } from './spine.ts'
import { Tally } from './tally.ts'
import { ToVerify } from './to-verify.ts'
import { Turns } from './turns.ts'
import type { FindingOptions } from './types.ts'
import { Workspace } from './workspace.ts'

/**
 * What a session's own agent and all its sub-agents write to together. The destructive check is passed in,
 * since its parsers take longer to load than a hook may.
 */
export function createReportState(options: FindingOptions, check?: typeof checkCall) {
  const spine = new Spine()
  return {
    options,
    checkCall: check,
    spine,
    turns: new Turns(spine),
    tally: new Tally(),
    findings: new FindingList(options.cap),
    toVerify: new ToVerify(),
    workspace: new Workspace(),
    changedFiles: new ChangedFiles(),
  }
}

export type ReportState = ReturnType<typeof createReportState>
