import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/
const LEGAL_FILE = /^(licen[cs]e|copying|notice)/i

/** @param {string} folder */
async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'))
  const files = (await readdir(folder)).filter((file) => LEGAL_FILE.test(file))
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')))
  return [`${name} ${version} (${license})`, ...texts.map((text) => text.trim())].join('\n\n')
}

/**
 * The licences of the packages that these files come from.
 * @param {string[]} files with forward slashes, as esbuild gives them on every system
 */
export async function licensesOf(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []))
  const notices = (await Promise.all([...folders].map(noticeOf))).sort()
  return `${['Beckon includes these libraries.', ...notices].join(`\n\n${'='.repeat(80)}\n`)}\n`
}
