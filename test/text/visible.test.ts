import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { excerpt, shorten, visible } from '../../src/text/visible.ts'

const anyText = fc.string({
  unit: fc.integer({ min: 0, max: 0xffff }).map((unit) => String.fromCharCode(unit)),
})

describe('visible', () => {
  test.each([
    ['markup', '<b>a</b> && b', '<b>a</b> && b'],
    ['escape codes', '\x1b[31mred\x07', '\\x1b[31mred\\x07'],
    ['one-byte escape codes', 'a\x9b2J', 'a\\x9b2J'],
    ['direction marks', 'rm \u202egpj.exe\u2066\u200f', 'rm \\u202egpj.exe\\u2066\\u200f'],
    ['hidden characters', 'a\u200bb\u{e0041}', 'a\\u200bb\\u{e0041}'],
    ['half a surrogate pair', 'a\ud83d', 'a\\ud83d'],
    ['line breaks', 'echo hi\r\n\r\n  rm -rf x\n', 'echo hi ↵ rm -rf x'],
    ['a carriage return', 'rm -rf x\recho hi', 'rm -rf x ↵ echo hi'],
    ['tabs', 'a\tb', 'a b'],
    ['other scripts and joined emoji', '商店 שלום 👩‍💻', '商店 שלום 👩‍💻'],
  ])('shows %s', (_what, text, shown) => expect(visible(text)).toBe(shown))

  test('leaves nothing that a terminal acts on, and changes nothing the second time', () => {
    const holds = fc.property(anyText, (text) => {
      expect(visible(text)).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/u)
      expect(visible(visible(text))).toBe(visible(text))
    })
    fc.assert(holds, { seed: 1, numRuns: 500 })
  })
})

describe('shorten', () => {
  test('keeps what fits, and marks a cut', () => {
    expect(shorten('abcde', 5)).toBe('abcde')
    expect(shorten('abcdef', 5)).toBe('abcd…')
  })

  test('counts code points, and splits none', () => {
    expect(shorten('😀😀😀', 3)).toBe('😀😀😀')
    expect(shorten('😀😀😀😀', 3)).toBe('😀😀…')
  })

  test('an excerpt stays within its limit however much escaping adds', () => {
    expect(excerpt('\x1b'.repeat(100), 20)).toHaveLength(20)
  })
})
