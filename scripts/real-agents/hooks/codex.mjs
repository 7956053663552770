import { expectTold, LOOP_THEN_ERRORS, setUp } from './steps.mjs'

/** @param {string} cmd */
const script = (cmd) => ({
  tools: [
    { name: 'exec', custom: true, input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` },
  ],
  delay: 1000,
})

/** @param {string} cmd */
const plain = (cmd) => ({ tools: [{ name: 'exec_command', input: { cmd } }], delay: 1000 })

/**
 * @param {(cmd: string) => object} shell
 * @returns {import('../observer.mjs').Scenario}
 */
const loopThenErrors = (shell) => ({
  main: [...Array(6).fill(shell('ls')), ...Array(4).fill(shell('sh test.sh')), { text: 'I give up.' }],
  async run(terminal, beckon) {
    await setUp(terminal, 'codex', '/quit')
    // "Trust all and continue", as its user would choose.
    await terminal.keys('Down', 'Enter')
    await terminal.say('Fix the tests')
    await beckon.expectAfter('turn ended', /I give up/, 'waiting/handed-back')
    await terminal.say('Try again')
    expectTold(terminal, 'main', LOOP_THEN_ERRORS)
  },
})

/** @type {Record<string, import('../observer.mjs').Scenario>} */
export const scenarios = {
  'hook-lines': loopThenErrors(script),
  'hook-lines-plain': { ...loopThenErrors(plain), model: 'gpt-5.5' },
}
