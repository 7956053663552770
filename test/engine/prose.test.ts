import { expect, test } from 'vitest'
import { plainProse, textBlocks } from '../../src/engine/view/prose.ts'

test('a reply keeps its paragraphs, lists and code, and loses its marks', () => {
  const reply =
    '## Result\r\n- **Fixed `__init__`** in [a.py](/x/a.py)\r\n\r\n---\n```sh\n# ls **\n\nls\n```\n'
  expect(textBlocks(`${reply}| a | b |\n|---|---|\n| 2 * 3 * 4 | *c* |`)).toEqual([
    { kind: 'heading', text: 'Result' },
    { kind: 'paragraph', text: '• Fixed __init__ in a.py' },
    { kind: 'code', text: '# ls **\n\nls' },
    { kind: 'paragraph', text: 'a · b\n2 * 3 * 4 · c' },
  ])
})

test('JSON reads as its values, with no secret among them', () => {
  expect(plainProse('{"answers":{"style":["Tabs"]},"ok":true}')).toBe('Tabs')
  expect(plainProse('{"user":"me","password":"hunter2"}')).not.toContain('hunter2')
  expect(plainProse('[done] {not JSON')).toBe('[done] {not JSON')
})
