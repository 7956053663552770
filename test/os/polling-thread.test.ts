import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { PollingThread } from '../../src/os/polling-thread.ts'
import { scratchFolder } from '../support/scratch.ts'

describe.runIf(process.platform === 'linux')('the polling thread', () => {
  async function polling(file) {
    const changed = vi.fn()
    const thread = new PollingThread(10, changed, (error) => expect.unreachable(String(error)))
    onTestFinished(() => thread.close())
    thread.pollOnly([file])
    const isTold = (times) => vi.waitFor(() => expect(changed).toHaveBeenCalledTimes(times), 20_000)
    await isTold(1)
    return isTold
  }

  test('tells of a folder that appears', async () => {
    const path = join(scratchFolder(), 'home')
    const isTold = await polling({ path })
    mkdirSync(path)
    await isTold(2)
  })

  test('tells of an edit to the target of a link, which a watch of its folder misses', async () => {
    const [path, target] = [join(scratchFolder(), 'settings.json'), join(scratchFolder(), 'dotfile')]
    writeFileSync(target, '{}')
    symlinkSync(target, path)
    const isTold = await polling({ path })
    appendFileSync(target, '\n')
    await isTold(2)
  })

  test('tells of a part that matters, also past the first page', async () => {
    const path = join(scratchFolder(), 'locks')
    writeFileSync(path, 'POSIX 1\n'.repeat(1000))
    const isTold = await polling({ path, parts: /FLOCK \d+/g })
    appendFileSync(path, 'FLOCK 7\n')
    await isTold(2)
  })
})
