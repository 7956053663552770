import { join } from 'node:path'
import { afterEach, expect, it, vi } from 'vitest'
import { followQuitPipe, openQuitPipe } from '../../src/os/quit-pipe.ts'
import { scratchFolder } from '../support/scratch.ts'

afterEach(() => vi.unstubAllEnvs())

const newPipe = () => openQuitPipe(process.platform === 'win32' ? undefined : join(scratchFolder(), 'pipe'))

it('asks the app to quit once, so that a second Ctrl+C can end it', async () => {
  const pipe = newPipe()
  const quit = vi.fn()
  vi.stubEnv('BECKON_QUIT_PIPE', pipe.env.BECKON_QUIT_PIPE)
  followQuitPipe(quit)
  expect(process.env.BECKON_QUIT_PIPE).toBeUndefined()
  await vi.waitUntil(pipe.isFollowed)
  expect(quit).not.toHaveBeenCalled()
  pipe.close()
  expect(pipe.isFollowed()).toBe(false)
  await vi.waitFor(() => expect(quit).toHaveBeenCalledOnce())
})
