import { escapeMarkup } from '../os/markup.ts'

export const BANNER_WIDTH = 380
export const BANNER_HEIGHT = 110

/** The page has no script. Its buttons are links under this address, and the window never follows them. */
export const BANNER_LINKS = 'https://banner.invalid/'

export interface BannerText {
  title: string
  body: string
}

const STYLE = `
  :root { color-scheme: light dark; font: 13px/18px system-ui, sans-serif }
  body { margin: 0; overflow: hidden }
  div { display: flex; box-sizing: border-box; height: ${BANNER_HEIGHT}px; border: 1px solid GrayText }
  a { padding: 9px 12px; color: inherit; text-decoration: none }
  a:first-child { flex: 1; min-width: 0 }
  a:last-child { font-size: 18px }
  b, span { display: -webkit-box; -webkit-box-orient: vertical; overflow: hidden; overflow-wrap: anywhere }
  b { -webkit-line-clamp: 2 }
  span { -webkit-line-clamp: 3; white-space: pre-line }`

/** `key` comes back in the links `open/KEY` and `close/KEY`. */
export function bannerPage(banners: readonly (BannerText & { key: number })[]): string {
  const rows = banners.map(
    ({ key, title, body }) =>
      `<div role="alert"><a href="${BANNER_LINKS}open/${key}"><b>${escapeMarkup(title)}</b><span>${escapeMarkup(body)}</span></a>` +
      `<a href="${BANNER_LINKS}close/${key}">×</a></div>`,
  )
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`
  const html = `<!doctype html>${policy}<title>Beckon</title><style>${STYLE}</style>${rows.join('')}`
  return `data:text/html;charset=utf-8;base64,${Buffer.from(html).toString('base64')}`
}
