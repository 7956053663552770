import { readFileSync } from 'node:fs'

import { fixture } from '../history/logs.ts'

/** The rows of `<agent>-expected.tsv` that need more than files: the agent's `owner`, or its `hook`. */
export const rowsThatNeed = (agentId, need) =>
  readFileSync(fixture(`${agentId}-expected.tsv`), 'utf8')
    .split('\n')
    .map((line) => line.split('\t'))
    .filter(([, , , needs]) => needs === need)
    .map(([name, copiedAt, after, , expected]) => ({
      name,
      copiedAt: Number(copiedAt),
      at: Number(copiedAt) + 1000 * after,
      expected,
    }))
