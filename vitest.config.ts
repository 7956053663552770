import { defineConfig } from 'vitest/config'

const shared = {
  globalSetup: 'test/support/build.ts',
  setupFiles: 'test/support/throw-away-home.ts',
}

/** Electron 33 goes by the hint, and 38 and later by the session's type. */
const onWayland = (name: string, platform: string, include: string[]) => ({
  test: {
    ...shared,
    name,
    include: ['test/desktop/alarms.test.ts', ...include],
    env: { ELECTRON_OZONE_PLATFORM_HINT: platform, XDG_SESSION_TYPE: platform },
    testTimeout: 240_000,
  },
})

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: ['test/desktop/**', 'test/services/**', 'test/wayland/**'],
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
      onWayland('wayland', 'wayland', ['test/wayland/*.test.ts']),
      onWayland('xwayland', 'x11', []),
    ],
  },
})
