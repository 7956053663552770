import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const FIXTURES = join(import.meta.dirname, '../fixtures')

const foldersIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []))

/** An agent's recorded homes: the folders in `test/fixtures/<id>`, and in the likes of `<id>-v4` or `<id>2`. */
export const recordingsOf = ({ id }) =>
  foldersIn(FIXTURES)
    .filter((name) => new RegExp(`^${id}(?:$|[-\\d])`).test(name))
    .flatMap((name) => foldersIn(join(FIXTURES, name)).map((home) => `${name}/${home}`))

export const pathOfRecording = (name) => join(FIXTURES, name)

/** The rows of `test/fixtures/<id>-expected.tsv` that need nothing but files, as `[recording, time, verdicts]`. */
export function momentsOf({ id }) {
  const table = join(FIXTURES, `${id}-expected.tsv`)
  if (!existsSync(table)) return []
  return readFileSync(table, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split('\t'))
    .filter(([, , , needs]) => needs === 'files')
    .map(([home, copiedAt, after, , expected]) => [home, Number(copiedAt) + 1000 * Number(after), expected])
}
