/** What a background command's text tells about when it will end. */

import { HOUR, MINUTE, SECOND } from '../time.ts'

/** Commands that run until they are stopped. A wrong guess only changes how long a hand-back waits. */
const SERVES_OR_WATCHES = [
  /\b(?:npm|pnpm|yarn|bun|deno|make|just|task|turbo|nx)\b[^;&|\n]{0,80} (?:dev|start|serve|server|watch|preview|storybook)\b/,
  /\b(?:next|nuxt|astro|remix|wrangler|vercel|netlify|expo|tauri|fastapi) (?:dev|start)\b/,
  /\b(?:nodemon|uvicorn|gunicorn|hypercorn|ngrok|cloudflared|http-server|live-server|watchexec|webpack-dev-server)\b/,
  /\b(?:flask run|streamlit run|rails s|php -S|jupyter[ -](?:lab|notebook)|bootRun|spring-boot:run|runserver)\b/,
  /\bvite(?: dev| preview| -|\s*(?:$|[;&|>]|2>))/,
  /(?:^|[\s/.-])serve(?:r)?(?:\.\w{1,3})?(?:$|[\s;&|])/,
  /(?:^|\s)(?:--watch(?:All)?|watch)(?:$|\s)/,
  /\b(?:tail|logs|journalctl)\b[^;&|\n]{0,80} (?:-[a-z]{0,5}[fF]|--follow)\b/,
  /\bcompose\b[^;&|\n]{0,80} up\b(?![^;&|\n]{0,80} (?:-d|--detach|--wait|--abort-on|--exit-code))/,
  /\b(?:tsc|rollup|webpack|sass|tailwindcss)\b[^;&|\n]{0,80} -w\b/,
  /\bport-forward\b/,
  /(?:^|\s)PORT=\d/,
]

/** `gh run watch` and `kubectl rollout status --watch` end with the thing that they watch. */
const WATCHES_TO_AN_END = /\b(?:gh (?:run|pr)|rollout status)\b/

const LENGTH_SEARCHED = 2000

export function servesOrWatches(command: string): boolean {
  const text = command.slice(0, LENGTH_SEARCHED)
  return !WATCHES_TO_AN_END.test(text) && SERVES_OR_WATCHES.some((pattern) => pattern.test(text))
}

const ONLY_SLEEPS = /^sleep (\d{1,6})([smh]?)(?: *(?:&&|;) *echo [^;&|$`\n]*)?$/

/** The length of a command that only sleeps, which is how an agent with no timers sets one. */
export function sleepLength(command: string): number | undefined {
  const [, amount, unit] = ONLY_SLEEPS.exec(command.trim()) ?? []
  return amount ? Number(amount) * (unit === 'h' ? HOUR : unit === 'm' ? MINUTE : SECOND) : undefined
}
