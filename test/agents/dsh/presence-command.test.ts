import { expect, it } from 'vitest'
import { dshLink, dshProgram } from '../../../src/agents/dsh/presence/command.ts'

const BIN = '/usr/lib/node_modules/@deepseek-ai/dsh/lib/bin.js'
const DESKTOP = [
  'C:\\Programs\\DeepSeek Harness\\DeepSeek Harness.exe',
  '--expose-internals',
  'C:\\Programs\\DeepSeek Harness\\resources\\app.asar\\dsh\\node_modules\\@deepseek-ai\\dsh-desktop-host\\lib\\index.js',
]

it.each([
  [['node', BIN, 'web'], true],
  [['/usr/bin/node', '--max-old-space-size=4096', '--import', 'tsx', BIN], true],
  [['node', '/usr/local/bin/dsh', 'web'], true],
  [['node', '/home/me/.npm/_npx/1a2b/node_modules/.bin/dsh', 'web'], true],
  [['C:\\nodejs\\node.exe', 'C:\\npm\\node_modules\\@deepseek-ai\\dsh\\lib\\bin.js', 'web'], true],
  [DESKTOP, true],
  [['vim', BIN], false],
  [['grep', '-r', 'node', BIN], false],
  [['sh', '-c', `node ${BIN} web`], false],
  [['npm exec @deepseek-ai/dsh web'], false],
  [['node', '/usr/bin/prettier', BIN], false],
  [['node', '/opt/not-dsh/lib/bin.js'], false],
  [['dsh', '-a', 'uptime'], false],
  [['node'], false],
  [[], false],
])('%j runs DSH: %s', (command, expected) => {
  expect(dshProgram.matches(command)).toBe(expected)
})

it.each([
  [['node', BIN, 'web'], 'http://127.0.0.1:3080/'],
  [['node', BIN, '--profile', 'web', '--port', '8080'], 'http://127.0.0.1:8080/'],
  [['node', BIN, 'web', '--port=8080'], 'http://127.0.0.1:8080/'],
  [DESKTOP, 'dsh://open'],
  [['node', BIN, 'web', '--port', '0'], undefined],
  [['node', BIN, 'web', '--port', '80@example.com'], undefined],
  [['node', BIN, '--profile', 'headless', 'web'], undefined],
  [['node', 'server.js', 'web'], undefined],
])('%j is shown at %s', (command, link) => {
  expect(dshLink(command)).toBe(link)
})
