import { dshLog } from '../support/dsh-log.ts'
import { rootOf, watchRoots } from '../support/monitor.ts'
import { scratchFolder } from '../support/scratch.ts'

/** A monitor on an empty DSH home. `log` starts a session in it, on the monitor's clock. */
export async function watchDsh({ home = scratchFolder(), ...options } = {}) {
  const watched = await watchRoots([rootOf('dsh', home)], options)
  return { ...watched, home, log: (header = {}) => dshLog(home, { now: watched.clock.now, ...header }) }
}
