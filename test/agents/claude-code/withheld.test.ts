import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { commandInDialog } from '../../../src/agents/claude-code/presence/permission-dialog.ts'
import { startOwner, watchHome, write, writeStatus } from './home.ts'
import { bash, iso, SESSION, START, user } from './rows.ts'

const screen = (name) => readFileSync(`test/fixtures/screens/claude-code/${name}.txt`, 'utf8')

describe('the dialog of a real Claude Code', () => {
  test.each([
    ['short', 'git push --force origin main'],
    ['spaces', `touch 'a   b'  "c\\n"`],
    ['multi', 'touch a\ngit push --force origin main\n\n  touch b'],
    ['subagent-pending-rm-rf', 'rm -rf /tmp/demo/web-app/build'],
  ])('shows the command of %s', (name, command) => {
    expect(commandInDialog(screen(name))).toBe(command)
  })

  test.each(['wrapped', 'longword', 'heredoc', 'tall'])('gives no guess for %s', (name) => {
    expect(commandInDialog(screen(name))).toBeUndefined()
  })

  test('is read across a break that changes nothing for the shell', () => {
    const rows = ` │ ${'echo a '.repeat(20)}&&\n │ terraform destroy`
    const wrapped = screen('short').replace('\n git push --force origin main', `\n${rows}`)
    expect(commandInDialog(wrapped)).toBe(`${'echo a '.repeat(20)}&& terraform destroy`)
  })

  test.each([
    ['has been followed by the input box', (text) => `${text}${'─'.repeat(150)}\n❯\n`],
    ['is only quoted in a reply', (text) => text.replace(/^/gm, '  ')],
    ['is half drawn', (text) => text.slice(0, text.indexOf(' Do you want'))],
    ['is for another tool', (text) => text.replace('Bash command', 'Tool use')],
  ])('is not read where it %s', (_, change) => {
    expect(commandInDialog(change(screen('short')))).toBeUndefined()
  })
})

describe('a background job that waits for a permission', () => {
  async function sessionWith(job, rows = []) {
    const watch = await watchHome()
    const state = {
      sessionId: SESSION,
      tempo: 'blocked',
      updatedAt: iso(5),
      needs: 'approve Bash: git push -f',
    }
    write(join(watch.home, 'jobs', 'ca7349d8', 'state.json'), JSON.stringify({ ...state, ...job }))
    await watch.log([user(0, 'Go'), ...rows])
    await watch.until(5)
    const status = { jobId: 'ca7349d8', status: 'waiting', statusUpdatedAt: START + 5000 }
    writeStatus(watch.home, await startOwner(), status)
    await watch.until(15)
    return watch.monitor.snapshot().sessions[0]
  }

  test('is red for the command that its file names', async () => {
    expect(await sessionWith({})).toMatchObject({
      state: 'dangerous',
      evidence: { call: { subject: 'git push -f' } },
    })
  })

  test("shows the transcript's command where there is one", async () => {
    const needs = 'approve Bash: rm -rf node_modules npm install'
    expect((await sessionWith({ needs }, [bash(4, 'a', 'rm -rf node_modules\nnpm install')])).state).toBe(
      'waiting',
    )
  })

  test.each([
    { updatedAt: iso(1) },
    { tempo: 'active' },
    { sessionId: 'another' },
    { needs: 'approve Bash: rm -rf /srv…' },
    { needs: "approve Bash: cat > notes <<'EOF' ; rm -rf /srv EOF" },
    { needs: 'approve Write: rm -rf /srv' },
  ])('names no command with %j', async (job) => {
    const { reason, evidence } = await sessionWith(job)
    expect([reason, evidence.call]).toEqual(['approval', undefined])
  })
})
