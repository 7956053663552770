import { defineConfig } from 'vitest/config'

// Apart from the other tests, because these run what scripts/install-copies.mjs installed, not this checkout.
export default defineConfig({
  test: {
    include: ['test/installed/*.check.ts'],
    setupFiles: 'test/support/throw-away-home.ts',
    fileParallelism: false,
    testTimeout: 180_000,
  },
})
