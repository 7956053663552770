import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { checkCall } from '../../../src/engine/destructive/index.ts'
import { createPowerShellParser } from '../../../src/engine/destructive/powershell-parser.ts'

export const powershell = await createPowerShellParser({
  runtime: readFileSync('node_modules/web-tree-sitter/web-tree-sitter.wasm'),
  grammar: readFileSync('node_modules/tree-sitter-powershell/tree-sitter-powershell.wasm'),
})

export const resultOf = (text, { dialect = 'bash', workspace = '/home/ada/shop', cwd = undefined } = {}) =>
  checkCall({ commands: [{ text, dialect, cwd }] }, { workspace, powershell })

export const partOf = (text, where = {}) => resultOf(text, where).part

export const partOfTool = (tool, args) =>
  checkCall({ foreignCalls: [{ tool, args }] }, { workspace: '/home/ada/shop', powershell }).part

/** One command a line, in which `⏎` is a line break and `´` a backtick. */
const commandsIn = (table) =>
  table
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('´', '`').replaceAll('$\\{', '${'))

export const destructive = (table, where = {}) =>
  test.each(commandsIn(table))('destructive: %j', (text) => expect(partOf(text, where)).toBeTruthy())

export const harmless = (table, where = {}) =>
  test.each(commandsIn(table))('harmless: %j', (text) => expect(resultOf(text, where)).toEqual({}))
