import { randomBytes } from 'node:crypto'
import { appendFileSync, readFileSync, renameSync, truncateSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { MAX_UNIT_BYTES } from '../../src/sessions/tail/framing.ts'
import { Tail } from '../../src/sessions/tail/tail.ts'
import { recordedFiles } from '../support/dsh-log.ts'
import { scratchFolder } from '../support/scratch.ts'
import { frameOf, pack, splitFrames, toLines } from '../support/zstd.ts'

const row = (n) => ({ n })

/** `read` returns what is new: a row's `n`, or the name of anything else that happened. */
function follow(content, from = undefined) {
  const file = join(scratchFolder(), 'журнал 日志')
  writeFileSync(file, content)
  const seen = []
  const sink = {
    row: ({ n }) => seen.push(n),
    fault: (fault) => seen.push(fault),
    restart: () => seen.push('restart'),
    gap: () => seen.push('gap'),
  }
  const tail = new Tail(file, sink, from)
  async function read() {
    while (await tail.readSlice());
    return seen.splice(0)
  }
  return { file, tail, read, append: (bytes) => appendFileSync(file, bytes) }
}

/** A frame that declares no size, of `blocks` × 128 KB of spaces. */
function bomb(blocks) {
  const block = (last) => Buffer.from([last | 2, 0x00, 0x10, 0x20])
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x58])
  return Buffer.concat([header, ...Array(blocks - 1).fill(block(0)), block(1)])
}

describe.each([
  ['plain', (...ns) => Buffer.from(toLines(ns.map(row)))],
  ['zstd', (...ns) => Buffer.concat(ns.map((n) => frameOf([row(n)])))],
])('a %s log', (_, encode) => {
  test('has a half-written unit wait for its rest', async () => {
    const { read, append, tail } = follow(encode(1, 2).subarray(0, -4))
    expect(await read()).toEqual([1])
    expect(tail.hasChanged()).toBe(false)
    append(encode(2).subarray(-4))
    expect(tail.hasChanged()).toBe(true)
    expect(await read()).toEqual([2])
  })

  test('goes on where a torn end was cut off and written anew', async () => {
    const { read, append, file } = follow(encode(1, 'torn off').subarray(0, -4))
    await read()
    truncateSync(file, encode(1).length)
    append(encode(2, 3))
    expect(await read()).toEqual([2, 3])
  })

  test.each([
    ['shrinks', (file) => writeFileSync(file, encode(7)), [7]],
    ['is rewritten longer in place', (file) => writeFileSync(file, encode(7, 8, 9)), [7, 8, 9]],
    [
      'is replaced',
      (file) => {
        writeFileSync(`${file}.tmp`, encode(1, 2, 3))
        renameSync(`${file}.tmp`, file)
      },
      [1, 2, 3],
    ],
  ])('starts over when it %s', async (_, change, rows) => {
    const { read, file } = follow(encode(1, 2))
    await read()
    change(file)
    expect(await read()).toEqual(['restart', ...rows])
  })

  test('skips garbage between units, and says so once', async () => {
    const { read } = follow(Buffer.concat([encode(1), Buffer.from('\0\0 not a row {"n":\n'), encode(2)]))
    expect(await read()).toEqual([1, 'corrupt', 2])
  })

  test('can skip from its header to an exact offset', async () => {
    const middle = encode(...Array.from({ length: 20 }, () => randomBytes(50_000).toString('hex')))
    const { read } = follow(Buffer.concat([encode(1), middle, encode(2, 3)]), {
      offset: encode(1).length + middle.length,
    })
    const rows = await read()
    expect([rows[0], ...rows.slice(-3)]).toEqual([1, 'gap', 2, 3])
  })
})

describe('lines', () => {
  test.each([
    ['CRLF', '{"n":"é"}\r\n{"n":2}\r\n'],
    ['a BOM', '\uFEFF{"n":"é"}\n{"n":2}\n'],
    ['blank lines', '\n{"n":"é"}\n \r\n\n{"n":2}\n\n'],
    ['no final newline', '{"n":"é"}\n{"n":2}'],
  ])('with %s read as clean ones', async (_, text) => {
    expect(await follow(text).read()).toEqual(['é', 2])
  })

  test('a last one that can never become a row is reported at once, and once', async () => {
    const { read, append } = follow('{"n":1}\n\0\0 junk')
    expect(await read()).toEqual([1, 'corrupt'])
    append(' more\n{"n":2}\n')
    expect(await read()).toEqual([2])
  })

  test.each([0.5, 0.99])(
    'one that is too long is reported when a skip lands %f of the way into it',
    async (share) => {
      const long = `{"pad":"${'x'.repeat(MAX_UNIT_BYTES + 2e6)}"}`
      const { read } = follow(`{"n":1}\n${long}\n{"n":2}\n`, { offset: Math.floor(long.length * share) })
      expect(await read()).toEqual([1, 'gap', 'oversized', 2])
    },
  )

  test.each([
    ['a short file', 1, ''],
    ['a short file that also grows', 1, '{"n":"more"}\n'],
    ['a long file', 200_000, ''],
  ])('an edit in place that keeps the length of %s has it read again', async (_, padding, added) => {
    const text = (status) => `{"n":"${status}"}\n{"n":2,"pad":"${'x'.repeat(100 + padding)}"}\n`
    const { read, file, tail } = follow(text('pending'))
    await read()
    writeFileSync(file, text('success') + added, { flag: 'r+' })
    utimesSync(file, 1, 1)
    expect(tail.hasChanged()).toBe(true)
    expect((await read()).slice(0, 3)).toEqual(['restart', 'success', 2])
  })

  test('a last line is not read again when its newline comes', async () => {
    const { read, append } = follow('{"n":1}')
    expect(await read()).toEqual([1])
    append('\n{"n":2}\n')
    expect(await read()).toEqual([2])
  })

  test('one of 32 MB is read, and a longer one skipped, also while it is being written', async () => {
    const lineOf = (length) => `{"n":1,"pad":"${'x'.repeat(length - 16)}"}`
    const { read, append } = follow(`${lineOf(MAX_UNIT_BYTES)}\n${lineOf(MAX_UNIT_BYTES + 50).slice(0, -9)}`)
    expect(await read()).toEqual([1, 'oversized'])
    append('xxxxxxx"}\n{"n":2}\n')
    expect(await read()).toEqual([2])
  })
})

describe('frames', () => {
  test('may split a line between them, and have skippable ones in between', async () => {
    const skippable = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 9, 9])
    const { read } = follow(Buffer.concat([skippable, pack('{"n":1}\n{"n"'), skippable, pack(':2}\n')]))
    expect(await read()).toEqual([1, 2])
  })

  test.each([
    ['declares no size', () => bomb(8000)],
    ['declares its size', () => pack(' '.repeat(MAX_UNIT_BYTES + 1))],
  ])('a bomb that %s is skipped', async (_, makeBomb) => {
    const { read } = follow(Buffer.concat([frameOf([row(1)]), makeBomb(), frameOf([row(2)])]))
    expect(await read()).toEqual([1, 'oversized', 2])
  })

  test('a damaged first one costs only itself', async () => {
    const damaged = frameOf([row(1)]).fill(0xff, 6)
    expect(await follow(Buffer.concat([damaged, frameOf([row(2)])])).read()).toEqual(['corrupt', 2])
  })

  test('one that unpacks to a few megabytes is read', async () => {
    expect(await follow(Buffer.concat([bomb(24), frameOf([row(2)])])).read()).toEqual([2])
  })

  test('a torn one that was never repaired does not hide those after it', async () => {
    const torn = frameOf([row(Array.from({ length: 300 }, (_, i) => i * i).join())]).subarray(0, 30)
    expect(await follow(Buffer.concat([frameOf([row(1)]), torn, frameOf([row(2)])])).read()).toEqual([
      1,
      'corrupt',
      2,
    ])
  })

  test('damage to a recorded frame costs that frame alone, and is reported', async () => {
    const frames = splitFrames(readFileSync(recordedFiles('dsh/healthy')[0]))
    const damage = fc.tuple(
      fc.integer({ min: 1, max: frames.length - 1 }),
      fc.nat(),
      fc.integer({ min: 1, max: 255 }),
    )
    const whole = (await follow(Buffer.concat(frames)).read()).length
    const property = fc.asyncProperty(damage, async ([index, position, flip]) => {
      const damaged = Buffer.from(frames[index])
      damaged[position % damaged.length] ^= flip
      const seen = await follow(Buffer.concat([...frames.with(index, damaged), frameOf([row('end')])])).read()
      expect(seen.at(-1)).toBe('end')
      // A flip in a header's unused bit changes nothing.
      expect(seen.includes('corrupt') || seen.includes('oversized') || seen.length === whole + 1).toBe(true)
    })
    await fc.assert(property, { seed: 7, numRuns: 200 })
  })

  test('no bytes after a frame’s magic make it throw or hang', async () => {
    const piece = fc.oneof(
      fc.uint8Array({ maxLength: 40 }),
      fc.constant(Buffer.from([0x28, 0xb5, 0x2f, 0xfd])),
    )
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 12 }), async (pieces) => {
      const seen = await follow(Buffer.concat([frameOf([row(1)]), ...pieces])).read()
      expect(seen[0]).toBe(1)
    })
    await fc.assert(property, { seed: 11, numRuns: 300 })
  })
})
