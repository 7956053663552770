import { STATE_OF_REASON } from '../../src/engine/view/snapshot.ts'

/** A session in a project of the same name, whose alarm began while Beckon watched. */
export function alarm(name, reason, more = {}) {
  return {
    key: name,
    agent: 'dsh',
    agentName: 'DSH',
    id: name,
    cwd: `/work/${name}`,
    title: 'Fix the login',
    state: STATE_OF_REASON[reason],
    reason,
    since: 0,
    evidence: {},
    episode: name,
    fresh: true,
    seen: false,
    dismissed: false,
    owner: 'alive',
    files: [],
    ...more,
  }
}
