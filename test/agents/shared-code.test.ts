import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { AGENTS } from '../../src/agents/registry.ts'

const MAY_NAME_AGENTS = /^(?:agents\/registry\.ts$|main\/demo\/)/
/** A released settings key cannot be renamed, and AWS has a deployment tool that is also called `copilot`. */
function withoutExceptions(file, text) {
  if (file.startsWith('store/settings')) return text.replaceAll('codexSocket', '')
  return file.startsWith('engine/destructive/') ? text.replaceAll('copilot', '') : text
}

/** `codexSocket`, `CODEX_HOME` and `~/.codex` all give the word "codex". */
const wordsOf = (text) =>
  ` ${text
    .replaceAll('Math.PI', '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim()} `

/** "Claude Code" is named by "claude" alone. */
const namesOf = ({ id, name }) => [id, name].map((each) => wordsOf(each).replace(/ (?:code|cli) $/, ' '))

const namedIn = (line) =>
  AGENTS.filter((agent) => namesOf(agent).some((name) => wordsOf(line).includes(name)))

const sharedFiles = readdirSync('src', { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => /\.\w+$/.test(file) && !MAY_NAME_AGENTS.test(file))
  .filter((file) => !AGENTS.some(({ id }) => file.startsWith(`agents/${id}/`)))

test.each(AGENTS)('$id has a folder of that name, and any way of naming it is noticed', (agent) => {
  expect(readdirSync(`src/agents/${agent.id}`)).toContain('index.ts')
  for (const line of [
    `agent === '${agent.id}'`,
    `// As ${agent.name} does`,
    `${agent.id.toUpperCase()}_HOME`,
  ])
    expect(namedIn(line)).toEqual([agent])
})

test('shared code names no agent', () => {
  expect(sharedFiles).toContain('cli/index.ts')
  const mentions = sharedFiles.flatMap((file) =>
    withoutExceptions(file, readFileSync(`src/${file}`, 'utf8'))
      .split('\n')
      .flatMap((line, index) => namedIn(line).map(({ name }) => `src/${file}:${index + 1} names ${name}`)),
  )
  expect(mentions).toEqual([])
})
