import { escapeRegExp } from '../util/values.ts'

/** `inside` stands for the folder and its separator before a name, and `itself` for the folder alone. */
function replaceFolder(text: string, folder: string, inside: string, itself: string): string {
  if (folder.length < 2 || !text.includes(folder)) return text
  const pattern = new RegExp(
    `(?<![^\\s"'(=])${escapeRegExp(folder)}(?:([\\\\/])(?=[^\\s"'])|(?![^\\s"'),;/\\\\]))`,
    'g',
  )
  return text.replace(pattern, (_, separator?: string) => (separator ? inside && inside + separator : itself))
}

/** Writes the paths in a text relative to the session's folder, or else to the home folder. */
export function relativePaths(text: string, cwd: string, home = ''): string {
  const rest = text.replace(`cd ${cwd} && `, '')
  // After a `cd`, a relative path would name another file.
  const relative = /\bcd /.test(rest) ? text : replaceFolder(rest, cwd, '', '.')
  return replaceFolder(relative, home, '~', '~')
}
