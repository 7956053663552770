import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { parse } from 'yaml'
import { APP_ID, APP_NAME } from '../../src/os/identity.ts'

it('is the same in the installers, or Windows would drop the notifications', () => {
  const config = parse(readFileSync('electron-builder.yml', 'utf8'))
  expect(config).toMatchObject({ appId: APP_ID, productName: APP_NAME })
})
