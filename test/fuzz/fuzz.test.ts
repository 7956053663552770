import fc from 'fast-check'
import { test } from 'vitest'
import { TARGETS } from './targets.ts'

test.each(Object.keys(TARGETS))('%s survive random input', (name) => {
  fc.assert(TARGETS[name], { seed: 7, numRuns: 200 })
})
