import type { Part } from './job.ts'

/** Holds back the parts of a session until every earlier session is over. */
export function inSessionOrder(sessions: number, onPart: (part: Part) => void) {
  const waiting = Array.from({ length: sessions }, (): Part[] => [])
  let current = 0
  let finish = () => {}
  const finished = new Promise<void>((resolve) => {
    finish = resolve
  })
  function take(part: Part): void {
    waiting[part.session]?.push(part)
    for (let next = waiting[current]?.shift(); next; next = waiting[current]?.shift()) {
      onPart(next)
      if (next.problems) current++
    }
    if (current === sessions) finish()
  }
  if (sessions === 0) finish()
  return { take, finished }
}
