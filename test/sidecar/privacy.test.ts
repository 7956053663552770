import { describe, expect, test } from 'vitest'
import { toolCall } from '../../src/agents/claude-code/calls.ts'
import { shapeOfCall, shapeOfScript } from '../../src/agents/codex/rollout/call-shapes.ts'
import { describeCall } from '../../src/sidecar/target.ts'
import { call, done, failed, prompt, ran, reply, result, times } from '../support/dsh-rows.ts'
import { linesOf } from './model-server.ts'
import { afterFirstRequest } from './support.ts'

const KEY = 'sk-ant-api03-PLANTED0123456789abcdef'
const thinks = (text) => [['assistant/message', { message: { content: [{ type: 'reasoning', text }] } }]]
const used = (id, tool, args) => [...call(id, tool, args), ...result(id, 'PLANTED output')]

async function sentAfter(...rows) {
  const { server, log, pass, settle } = await afterFirstRequest()
  await pass(30_000)
  log.write(...rows)
  await settle()
  expect(server.requests).toHaveLength(2)
  return server.requests[1]
}

test('a request holds no planted key, file content or tool output', async () => {
  const request = await sentAfter(
    prompt(`Deploy the shop with the key ${KEY}`),
    thinks(`I will use ${KEY}. The file says:\n\`\`\`\nPLANTED quote\n\`\`\`\nSo I edit it.`),
    reply('PLANTED reply'),
    used('a', 'write', { content: 'PLANTED file', file_path: 'src/a.ts' }),
    used('b', 'edit', { file_path: 'src/b.ts', old_string: 'PLANTED old', new_string: 'PLANTED new' }),
    used('c', 'apply_patch', { input: '*** Begin Patch\n*** Add File: src/c.ts\n+PLANTED\n*** End Patch' }),
    used('d', 'mcp__files__put', { content: 'PLANTED', path: 'src/d.ts' }),
    used('e', 'run_code', { code: 'write("e", "PLANTED")' }),
    used('f', 'terminal_send', { text: 'PLANTED line' }),
    used('g', 'read', { file_path: '.env' }),
    ran('h', 'cat > src/h.ts <<EOF\nPLANTED\nEOF', 'PLANTED'),
    failed('i', `curl -H "Authorization: Bearer ${KEY}" localhost`, 'PLANTED error'),
    ran('j', `git clone ${'x'.repeat(80)} https://me:PLANTEDPLANTEDPLANTEDPLANTED@example.com/r`),
  )
  expect(request.text).not.toContain('PLANT')
  expect(linesOf(request).map(({ goal, target, reasoning }) => goal ?? target ?? reasoning)).toEqual([
    'Deploy the shop with the key sk-ant-•••',
    'src/a.ts',
    'src/b.ts',
    'src/c.ts',
    'src/d.ts',
    '',
    '',
    '.env',
    'cat > src/h.ts << …',
    expect.stringMatching(/^curl .*•••/),
    expect.stringContaining('https://me:•••@'),
    'I will use sk-ant-•••. The file says:\n…\nSo I edit it.',
    undefined,
  ])
})

test('it holds 300 characters of the goal, 16 calls of 120, the last 480 of the reasoning and the previous note', async () => {
  const [goal, ...rest] = linesOf(
    await sentAfter(
      prompt('目'.repeat(1000)),
      thinks(`${'early '.repeat(500)}${'🙂'.repeat(479)}`),
      times(19, (i) => ran(`c${i}`, `ls ${i} ${'a '.repeat(200)}`)),
      failed('last', 'make'),
    ),
  )
  expect(goal).toEqual({ id: 'e1', goal: `${'目'.repeat(299)}…` })
  expect(rest.slice(0, 15).map(({ target }) => target.length)).toEqual(Array(15).fill(120))
  expect(rest[0].target).toMatch(/^ls 4 /)
  expect(rest.slice(15)).toEqual([
    { id: 'e17', tool: 'bash', target: 'make', outcome: 'failed' },
    { id: 'e18', reasoning: `…${'🙂'.repeat(479)}` },
    { previous: expect.objectContaining({ now: 'Running the tests' }) },
  ])
})

test('a short reply keeps the goal that it answers', async () => {
  expect(linesOf(await sentAfter(done(), prompt('yes, go on')))[0].goal).toBe('Fix the tests / yes, go on')
})

test('the answer is asked for in the user’s language', async () => {
  const { server } = await afterFirstRequest({ settings: { language: 'zh' } })
  expect(server.requests[0].body.messages[0].content).toContain('in Simplified Chinese')
})

describe('a command', () => {
  const sent = (command) => describeCall(toolCall('id', 'Bash', { command }, { shellTools: [] })).target

  test.each([
    "cat <<'EOF' > a\nPLANTED\nEOF",
    'tee a <<< PLANTED',
    'echo PLANTED >> .env',
    "printf '%s' PLANTED | sudo tee /etc/a",
    `ssh box "sh -c 'echo PLANTED > a'"`,
    'X="PLANTED"; cat a - > b',
    "sed -i 's/PLANTED/PLANTED/' a",
    "sed -E -e 's/a;b/PLANTED/' -i a",
    'sed s/a/PLANTED/ a > b',
    "perl -0pi -e 's/a/PLANTED/' a",
    `python3 -c "open('a','w').write('PLANTED')"`,
    `node --input-type=module -e 'fs.writeFileSync("a", "PLANTED")'`,
    `jq '.name = "PLANTED"' a > b`,
    "apply_patch '*** Begin Patch\n+PLANTED'",
    'mytool put a "first\nPLANTED"',
    `jq '"PLANTED${' '.repeat(5000)}"' a > b`,
    "@'\nPLANTED\n'@ | Set-Content a",
    "'PLANTED' | Out-File a",
    'Set-Content a PLANTED',
    'Add-Content -Path a -Value PLANTED',
    "[IO.File]::WriteAllText('a', 'PLANTED')",
    'echo UExBTlRFRA== | base64 -d > a',
  ])('is cut before the content in %j', (command) => {
    expect(sent(command)).not.toMatch(/PLANTED|UExB/)
    expect(sent(command)).toMatch(/…$/)
  })

  test.each([
    "sed -n '1,200p' src/app.ts",
    'rg -n -i "total price" src 2>/dev/null',
    'npm test 2>&1 | tail -20',
    'git commit -m "Fix the cart"',
    'python3 -m pytest tests/cart',
    'cd web\nnpm run build > build.log',
  ])('is sent whole: %j', (command) => expect(sent(command)).toBe(command))
})

test('the other agents’ edits and scripts give their paths alone', () => {
  const context = { dialect: 'bash', asksUser: true, shellTools: [] }
  const patch = '*** Begin Patch\n*** Update File: a.ts\n+PLANTED\n*** End Patch'
  const script = (args) => ({ tool: 'exec', args, ...shapeOfScript(args, context) })
  const codex = (tool, args) => ({ tool, args, ...shapeOfCall(tool, args, context) })
  const calls = [
    toolCall('', 'Write', { content: 'PLANTED', file_path: 'a.ts' }, context),
    toolCall('', 'MultiEdit', { file_path: 'a.ts', edits: [{ new_string: 'PLANTED' }] }, context),
    codex('apply_patch', patch),
    codex('shell', { command: ['apply_patch', patch] }),
    script(
      `await tools.apply_patch(${JSON.stringify(patch)}); await tools.write_stdin({ chars: 'PLANTED' })`,
    ),
    toolCall('', 'ExitPlanMode', { plan: 'PLANTED' }, context),
    codex('write_stdin', { session_id: 1, chars: 'PLANTED' }),
    script('const text = "PLANTED"; await tools.view_image(unknown); await tools.view_image(unknown)'),
    script('const text = "PLANTED" ) broken'),
  ]
  expect(calls.map((made) => describeCall(made).target)).toEqual([
    ...Array(5).fill('a.ts'),
    ...Array(4).fill(''),
  ])
})
