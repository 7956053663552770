import { expect, test, vi } from 'vitest'
import { answer } from '../../../src/main/popover/requests.ts'

test('a request reaches its handler, whose answer comes back', async () => {
  expect(await answer({ goToSession: (key) => key === 'dsh:1' }, 'goToSession', ['dsh:1'])).toBe(true)
})

test.each([
  ['constructor', []],
  [7, []],
  ['setNotify', ['onAlert', true]],
  ['setNotify', ['stuck', 'yes']],
  ['setLanguage', [{ onAlert: 'x' }]],
  ['snooze', ['forever']],
  ['fit', [Number.NaN]],
  ['quit', 'now'],
  ['eventsAround', ['dsh:1', { at: 1, file: '/x', offset: -1, index: 0 }]],
])('%s with %j is refused', async (name, args) => {
  const handler = vi.fn()
  await expect(answer({ [name]: handler }, name, args)).rejects.toThrow()
  expect(handler).not.toHaveBeenCalled()
})
