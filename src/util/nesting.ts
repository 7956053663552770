/** No tool's arguments nest this deep, while `JSON.stringify` and `structuredClone` overflow the stack at a few thousand. */
const MAX_DEPTH = 32

const isContainer = (value: unknown): value is object => typeof value === 'object' && value !== null

const fits = (value: unknown, depth: number): boolean =>
  !isContainer(value) || (depth > 0 && Object.values(value).every((member) => fits(member, depth - 1)))

/** A JSON value, with whatever is nested too deep replaced by `…`. */
export function withBoundedNesting(value: unknown, depth = MAX_DEPTH): unknown {
  if (!isContainer(value) || fits(value, depth)) return value
  if (depth === 0) return '…'
  if (Array.isArray(value)) return value.map((member) => withBoundedNesting(member, depth - 1))
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, withBoundedNesting(member, depth - 1)]),
  )
}
