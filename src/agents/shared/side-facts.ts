import type { SessionFacts } from '../../engine/events/events.ts'
import type { SideFacts } from '../../sessions/store.ts'
import { versionOf } from '../../store/json-file.ts'

/** Facts from small files beside a log. They are read again whenever one of these paths changes. */
export function factsFromFiles(
  paths: readonly string[],
  read: (sessionId: string) => SessionFacts | Promise<SessionFacts>,
): SideFacts {
  const version = () => paths.map(versionOf).join()
  let versionRead: string | undefined
  return {
    hasChanged: () => version() !== versionRead,
    async read(sessionId) {
      versionRead = version()
      return read(sessionId)
    },
  }
}

export const allFacts = (sources: readonly SideFacts[]): SideFacts => ({
  hasChanged: () => sources.some((source) => source.hasChanged()),
  read: async (sessionId) =>
    Object.assign({}, ...(await Promise.all(sources.map((source) => source.read(sessionId))))),
})
