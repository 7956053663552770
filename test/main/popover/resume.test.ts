import { expect, test } from 'vitest'
import { resumeCommand } from '../../../src/main/popover/resume.ts'

test('a session is resumed by its agent’s own command', () => {
  expect(resumeCommand({ agent: 'codex', id: '019a-77' })).toBe('codex resume 019a-77')
})

test.each(['a; b', '$(b)', 'a\nb', 'a\n', '--help', ''])('the id %j gets no command to paste', (id) => {
  expect(resumeCommand({ agent: 'codex', id })).toBeUndefined()
})

test('nor does an agent that only another machine knows', () => {
  expect(resumeCommand({ agent: 'newer', id: 'a' })).toBeUndefined()
})
