import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i
const LICENSE_HEADING = /^(#+ )?licen[cs]e\b/im

/** @type {(...parts: string[]) => Promise<string>} */
const read = async (...parts) => (await readFile(join(...parts), 'utf8')).trim()

/** @param {string} folder */
async function termsOf(folder) {
  const files = (await readdir(folder)).filter((file) => LEGAL_FILE.test(file))
  if (files.length > 0) return Promise.all(files.map((file) => read(folder, file)))
  const readme = await read(folder, 'README.md')
  const start = readme.search(LICENSE_HEADING)
  if (start < 0) throw new Error(`${folder} is bundled, but has no licence text`)
  return [readme.slice(start)]
}

/** @param {string} folder */
async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await read(folder, 'package.json'))
  return [`${name} ${version} (${license})`, ...(await termsOf(folder))].join('\n\n')
}

/**
 * The licences of the packages that these files come from.
 * @param {string[]} files with forward slashes, as esbuild gives them on every system
 */
export async function licensesOf(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []))
  const notices = (await Promise.all([...folders].map(noticeOf))).sort()
  // The package that compiles Zstandard leaves its licence out.
  const zstd = await read(import.meta.dirname, 'zstd-license.txt')
  return `${['Beckon includes these libraries.', ...notices, zstd].join(`\n\n${'='.repeat(80)}\n`)}\n`
}
