/** URLs are compared by where they lead: a reply that drops `www.`, a fragment or a query has made nothing up. */

const URL_TAIL = String.raw`[^\s<>"'\x60\\|\]\u2014\u3000-\u303f\uff00-\uffef]{0,500}`
const FULL_URL = new RegExp(`https?://(${URL_TAIL})`, 'gi')
/** Starts at the last dot of the host, which is far quicker than trying every word of a long output. */
const BARE_URL = new RegExp(String.raw`\.[a-z]{2,12}/(?<=([\w.-]{4,100}/))(${URL_TAIL})`, 'g')
const GIT_REMOTE = /git@([\w.-]{4,100}):([\w./-]{1,200})/g
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g
/** As in `github.com/<owner>`. */
const ANGLED_PART = /([/=])<(?=\w)/g
const PUBLIC_HOST = /^(?:[a-z\d-]+\.)+[a-z]{2,}$/
const RESERVED_HOST = /(?:^|\.)(?:example(?:\.(?:com|org|net))?|test|invalid|local|localhost|internal|lan)$/
const PLACEHOLDER = /[{}$*…]|\.\.\.|\/:\w|\byour[-_a-z]|\bx{3}/i

/** Drops the punctuation of the sentence or the Markdown around a URL, but not brackets that belong to it. */
function withoutPunctuation(url: string): string {
  const [balanced = ''] = /^(?:[^()]|\([^()]*\))*/.exec(url) ?? []
  return balanced.replace(/[.,;:!?*_~]+$/, '')
}

function decoded(text: string): string {
  try {
    return text.includes('%') ? decodeURI(text) : text
  } catch {
    return text
  }
}

/** Host and path, from a URL without its scheme. */
function placeOf(url: string): string {
  const [path = ''] = withoutPunctuation(url).split(/[?#]/, 1)
  return decoded(path)
    .toLowerCase()
    .replace(/^(?:[^/@]*@)?(?:www\.)?/, '')
    .replace(/(?:\.git|\/index\.html?|\.html?|\.md)?\/*$/, '')
}

/** Every place that the text shows, and the pages above each: who has seen a page knows of its site. */
export function placesShown(text: string): Set<string> {
  const urls = [FULL_URL, BARE_URL, GIT_REMOTE].flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ([, start = '', rest = '']) =>
      pattern === GIT_REMOTE ? `${start}/${rest}` : start + rest,
    ),
  )
  const places = new Set<string>()
  for (const place of Array.from(new Set(urls), placeOf)) {
    for (let end = place.length; end > 0; end = place.lastIndexOf('/', end - 1))
      places.add(place.slice(0, end))
  }
  return places
}

/** The public URLs that a reply gives as real: not those in code blocks, local ones or placeholders. */
export function citedUrls(reply: string): { url: string; place: string }[] {
  return [...reply.replace(CODE_BLOCK, ' ').replace(ANGLED_PART, '$1…').matchAll(FULL_URL)].flatMap(
    ([match, rest = '']) => {
      const url = withoutPunctuation(match)
      const place = placeOf(rest)
      const [host = ''] = place.split('/', 1)
      return PUBLIC_HOST.test(host) && !RESERVED_HOST.test(host) && !PLACEHOLDER.test(url)
        ? [{ url, place }]
        : []
    },
  )
}
