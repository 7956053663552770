import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/windows/*.check.ts'],
    globalSetup: 'test/support/build.ts',
    testTimeout: 120_000,
  },
})
