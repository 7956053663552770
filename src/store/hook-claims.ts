import { appendFileSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Finding } from '../engine/findings/types.ts'
import { fingerprint } from '../engine/state/sameness.ts'
import { pruneOldFiles } from './hook-files.ts'

/** A hook call's wish to tell the model of a finding, which spans these offsets of the log. */
type Claim = [claimant: string, rule: string, level: string, from: number, to: number]

function parseClaim(line: string): Claim {
  const [claimant = '', rule = '', level = '', from, to] = line.split(' ')
  return [claimant, rule, level, Number(from), Number(to)]
}

/** By range and not by id, which changes as a finding's start slides out of the part of the log that is read. */
const covers = ([, rule, level, from, to]: Claim, finding: Finding): boolean =>
  rule === finding.rule &&
  (level === 'critical' || finding.level === 'warning') &&
  from <= finding.last.offset &&
  finding.first.offset <= to

/**
 * Returns the findings that no other hook call has claimed at their level. Throws where it cannot write.
 *
 * Each call appends its claims and then reads back what precedes them. Appends have one order, so of parallel
 * calls exactly one is first, with no lock to wait for. A claim that loses still lengthens the range.
 */
export function claimFindings<Found extends Finding>(
  dataFolder: string,
  log: string,
  findings: readonly Found[],
): Found[] {
  const folder = join(dataFolder, 'told')
  const file = join(folder, fingerprint('', log).toString(36))
  const claimant = `${process.pid}-${Math.random().toString(36).slice(2)}`
  const claims = findings.map(
    ({ rule, level, first, last }): Claim => [claimant, rule, level, first.offset, last.offset],
  )
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  // The line break comes first, so that a torn line costs only itself.
  appendFileSync(file, claims.map((claim) => `\n${claim.join(' ')}`).join(''), { mode: 0o600 })

  const all = readFileSync(file, 'utf8').split('\n').map(parseClaim)
  const earlier = all.slice(
    0,
    all.findIndex(([name]) => name === claimant),
  )
  const won = findings.filter((finding) => !earlier.some((claim) => covers(claim, finding)))
  if (won.length > 0) pruneOldFiles(folder, Date.now())
  return won
}
