import { defineConfig } from 'vitest/config'

const shared = {
  globalSetup: 'test/support/build.ts',
  setupFiles: 'test/support/throw-away-home.ts',
}

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: ['test/desktop/**', 'test/services/**'],
          testTimeout: 60_000,
        },
      },
      {
        test: {
          ...shared,
          name: 'services',
          include: ['test/services/**/*.test.ts'],
          testTimeout: 120_000,
          hookTimeout: 60_000,
        },
      },
      {
        test: {
          ...shared,
          name: 'desktop',
          include: ['test/desktop/**/*.test.ts'],
          // There is one tray, one notification daemon and one keyboard focus.
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 60_000,
        },
      },
    ],
  },
})
