import { appendFileSync, copyFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { scratchFolder } from './scratch.ts'
import { startWriter } from './sqlite-writer.ts'

const EMPTY_DATABASE = join(import.meta.dirname, '../fixtures/opencode/started-no-prompt/opencode.db')

const literal = (value) =>
  `'${(typeof value === 'string' ? value : JSON.stringify(value)).replaceAll("'", "''")}'`

/** A data folder with the tables of opencode 1, which a real SQLite writes as opencode would. */
export async function opencodeHome(now = Date.now, path = scratchFolder()) {
  mkdirSync(join(path, 'log'), { recursive: true })
  const database = join(path, 'opencode.db')
  copyFileSync(EMPTY_DATABASE, database)
  const writer = await startWriter(database)
  let serial = 0
  const newId = (prefix) => `${prefix}_${String(++serial).padStart(12, '0')}`
  const log = (run, message) =>
    appendFileSync(
      join(path, 'log/opencode.log'),
      `timestamp=${new Date(now()).toISOString()} level=INFO run=${run} message=${message}\n`,
    )

  /** Inserts a message or part, and returns a function that changes members of its JSON. */
  async function insert(table, id, parents, data) {
    await writer.run(
      `insert into ${table} values (${[id, ...parents].map(literal)}, ${now()}, ${now()}, ${literal(data)});`,
    )
    return (changes) =>
      writer.run(
        `update ${table} set time_updated = ${now()}, data = json_patch(data, ${literal(changes)}) where id = '${id}';`,
      )
  }

  async function session({ run = 'run1', cwd = '/work/shop' } = {}) {
    const id = newId('ses')
    await writer.run(`insert into session (id, project_id, slug, directory, title, version, time_created, time_updated)
      values ('${id}', 'p', 's', ${literal(cwd)}, 'New session - 2026-01-01', '1.19.5', ${now()}, ${now()});`)
    log(run, `"creating instance" directory=${cwd}`)

    async function prompt(text) {
      const messageId = newId('msg')
      await insert('message', messageId, [id], { role: 'user' })
      await insert('part', newId('prt'), [messageId, id], { type: 'text', text })
      await writer.run(`update session set time_updated = ${now()} where id = '${id}';`)
    }

    async function reply() {
      const messageId = newId('msg')
      const update = await insert('message', messageId, [id], { role: 'assistant', time: { created: now() } })
      log(run, `process session.id=${id} messageID=${messageId}`)
      const part = (data) => insert('part', newId('prt'), [messageId, id], data)
      await part({ type: 'step-start' })
      return {
        part,
        finish: (members = { finish: 'stop' }) => update({ ...members, time: { completed: now() } }),
        async call(tool, input) {
          const callId = newId('call')
          const change = await part({
            type: 'tool',
            tool,
            callID: callId,
            state: { status: 'running', input },
          })
          return {
            callId,
            start: () => change({ state: { metadata: { output: '' } } }),
            end: () => change({ state: { status: 'completed', output: 'done', time: { end: now() } } }),
          }
        },
      }
    }

    return {
      id,
      source: `${database}#${id}`,
      prompt,
      reply,
      /** A prompt, and a reply to it that makes one call. */
      async calling(tool, input) {
        await prompt('Publish it')
        return (await reply()).call(tool, input)
      },
      ask: (permission, ...patterns) =>
        log(
          run,
          `asking id=${newId('per')} permission=${permission} patterns=${JSON.stringify(JSON.stringify(patterns))}`,
        ),
      failRequest: () =>
        log(run, `"stream error" session.id=${id} small=false error.error="AI_APICallError: Overloaded"`),
    }
  }

  return { path, database, writer, session }
}
