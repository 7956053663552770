import { expect, test } from 'vitest'
import { describeFailure } from '../../../src/agents/shared/failures.ts'

const AT = Date.parse('2026-03-27T19:30:00Z')

test.each([
  ["You've hit your limit · resets 9pm (Europe/Madrid)", '2026-03-27T20:00:00Z'],
  ["You've hit your limit · resets 8:15pm (Europe/Madrid)", '2026-03-28T19:15:00Z'],
  // Summer time has begun by then.
  ['Weekly limit reached · resets Apr 2, 12pm (Europe/Madrid)', '2026-04-02T10:00:00Z'],
  ['Your limit will reset at 12am (Asia/Kolkata)', '2026-03-28T18:30:00Z'],
  ['Claude AI usage limit reached|1774648800', '2026-03-27T22:00:00Z'],
  ['Quota used up, it resets in 4h', '2026-03-27T23:30:00Z'],
  ['Try again in 2 days 3 hours 5 minutes.', '2026-03-29T22:35:00Z'],
  ['Please retry in 1m30.5s', '2026-03-27T19:31:30.500Z'],
])('%s', (message, time) => {
  expect(describeFailure('quota', message, AT).resetsAt).toBe(Date.parse(time))
})

test("a time with no zone is on this machine's clock", () => {
  const { resetsAt } = describeFailure('quota', 'Try again at Mar 30th, 2026 10:24 AM.', AT)
  expect(resetsAt).toBe(new Date(2026, 2, 30, 10, 24).getTime())
})

test.each([
  ['quota', 'Usage limit reached'],
  ['quota', 'resets 9pm (Nowhere/Land)'],
  ['overloaded', 'Try again in 5 minutes'],
])('%s, "%s" has no reset time', (kind, message) => {
  expect(describeFailure(kind, message, AT)).toEqual({ kind, message })
})

test("a gateway's used-up quota is known by its words", () => {
  expect(describeFailure('other', '400 {"error":{"message":"RESOURCE_EXHAUSTED"}}').kind).toBe('quota')
})
