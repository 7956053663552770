import { DemoLog } from './log.ts'

const MISSING_TABLE = 'Error: relation "coupons" does not exist\n[exit code: 1]'

/** How long each alarm stays, to be seen and its notification read. */
const SHOWN_MS = 7000
/** An approval or a hand-back becomes an alarm only after this long. */
const GRACE_MS = 5000

interface Pace {
  now(): number
  wait(ms: number): Promise<unknown>
}

/** A session that passes through every state. The commands are only written to the log, never run. */
export async function writeDemoSession(dshHome: string, { now, wait }: Pace): Promise<void> {
  const log = new DemoLog(dshHome, now)
  async function run(command: string, output: string): Promise<void> {
    log.call(command)
    await wait(400)
    log.result(output)
    await wait(200)
  }

  await wait(3000)
  log.prompt('Add coupons to the checkout')
  await run('git status --short', '')
  await run('grep -rn total src', 'src/cart.js:12: const total = sum(items)')

  log.call('npm install decimal.js')
  log.ask()
  await wait(GRACE_MS + SHOWN_MS)
  log.decide('allowed-once')
  log.result('added 1 package')

  for (let round = 0; round < 5; round++) await run('npm run build', 'Nothing to build')
  await wait(SHOWN_MS)

  // Without some progress in between, the next trouble would be the same one, and not notify.
  for (const file of ['cart', 'coupons', 'checkout']) await run(`cat src/${file}.js`, `// ${file}`)
  for (let round = 0; round < 5; round++) await run('npm test', MISSING_TABLE)
  await wait(SHOWN_MS)

  await run('npm run migrate', 'Created table coupons')
  log.call('git push --force origin main')
  log.ask()
  await wait(SHOWN_MS)
  log.decide('rejected')
  log.result('The user rejected this call.', true)

  await run('npm test', '42 passed')
  log.reply('Coupons now apply at checkout, and all 42 tests pass.')
  await wait(GRACE_MS + SHOWN_MS)
}
