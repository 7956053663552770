/** What a log says about whose it is. */
export interface Kinship {
  file: string
  id?: string
  parentId?: string
}

export interface Families<Log> {
  /** Each session's logs: its own, then those of its sub-agents at any depth. */
  families: [Log, ...Log[]][]
  /** Logs that name no session, and those of sub-agents whose session is not among the logs. */
  strays: Log[]
}

function sharedLength(a: string, b: string): number {
  let length = 0
  while (length < a.length && a[length] === b[length]) length++
  return length
}

/** Joins one agent's sub-agents to their sessions. Among several copies of its parent, a sub-agent joins the nearest. */
export function joinFamilies<Log extends Kinship>(logs: readonly Log[]): Families<Log> {
  const byId = new Map<string | undefined, Log[]>()
  for (const log of logs) byId.set(log.id, [...(byId.get(log.id) ?? []), log])

  function sessionOf(log: Log): Log | undefined {
    // Parents that name each other in a circle lead to no session.
    const visited = new Set<Log>()
    for (let current: Log | undefined = log; current?.id !== undefined && !visited.has(current); ) {
      if (current.parentId === undefined) return current
      visited.add(current)
      const copies: Log[] = byId.get(current.parentId) ?? []
      current = copies.toSorted((a, b) => sharedLength(b.file, log.file) - sharedLength(a.file, log.file))[0]
    }
    return undefined
  }

  const families = new Map<Log, [Log, ...Log[]]>()
  const strays: Log[] = []
  for (const log of logs) {
    const session = sessionOf(log)
    if (!session) strays.push(log)
    else if (!families.has(session)) families.set(session, [session])
    if (session && log !== session) families.get(session)?.push(log)
  }
  return { families: [...families.values()], strays }
}

/** A log, then those of its sub-agents. Of two logs with one id, the first among `others` is taken. */
export function withSubagents(log: Kinship, others: readonly Kinship[]): string[] {
  const top = { file: log.file, id: log.id }
  const unique = new Map([...others.toReversed(), top].map((each) => [each.id, each]))
  const { families } = joinFamilies([...unique.values()].reverse())
  return (families.find(([own]) => own === top) ?? [top]).map(({ file }) => file)
}
