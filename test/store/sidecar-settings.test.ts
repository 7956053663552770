import { expect, test } from 'vitest'
import { checkSettings } from '../../src/store/settings-check.ts'

test('the sidecar is off by default', () => {
  expect(checkSettings({}).settings.sidecar).toMatchObject({
    mode: 'free',
    intervalMs: 25_000,
    minNewEvents: 3,
    maxTokens: 400,
    timeoutMs: 15_000,
    maxInflight: 1,
    urgentFailStreak: 2,
  })
})

test.each([
  ['baseUrl', 'localhost:11434'],
  ['baseUrl', 'https://me:secret@example.com'],
  ['baseURL', 'http://localhost:11434/v1'],
  ['provider', 'olama'],
  ['keyVariable', 'sk-secret'],
  ['apiKey', 'sk-secret'],
  ['dailyTokens', '1000'],
])('a bad %s (%s) is named and turns it off, so that no default takes its place', (key, value) => {
  const { settings, bad } = checkSettings({ language: 'fr', sidecar: { mode: 'smart', [key]: value } })
  expect([settings.sidecar.mode, settings.language]).toEqual(['free', 'fr'])
  expect(bad).toMatchObject([{ key: `sidecar.${key}`, detail: expect.not.stringContaining(value) }])
})

test('several mistakes are all named', () => {
  const { settings, bad } = checkSettings({ sidecar: { mode: 'smart', model: 5, url: 'a', maxInflight: 0 } })
  expect(settings.sidecar.mode).toBe('free')
  expect(bad.map(({ key }) => key).sort()).toEqual(['sidecar.maxInflight', 'sidecar.model', 'sidecar.url'])
})
