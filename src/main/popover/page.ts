import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

const built = (name: string) => readFileSync(join(import.meta.dirname, name), 'utf8')

/**
 * The page and its styles in one URL, which gives it an origin that may read no file. A `file:` URL would not load
 * from the packaged app's archive, whose fuses take that privilege away.
 */
export function pageUrl(): string {
  const html = built('popover.html')
    .replaceAll('NONCE', randomUUID())
    .replace('/* popover.css */', () => built('popover.css'))
  return `data:text/html;charset=utf-8;base64,${Buffer.from(html).toString('base64')}`
}
