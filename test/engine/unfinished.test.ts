import { describe, expect, test } from 'vitest'
import { servesOrWatches } from '../../src/engine/rules/job-commands.ts'
import { alive, end, gone, ms, prompt, reports, result, say, session, tool } from './timeline.ts'

const MINUTE = 60
const HOUR = 3600
const turnStart = { kind: 'turn-start' }
const timer = (seconds, more = {}) => ({ kind: 'timer-set', id: 't', dueAt: ms(seconds), ...more })
const job = (label, more = {}) => ({ kind: 'job-start', id: label, label, wakes: true, ...more })
const asleep = (dueAt, more = {}, slept = []) => session({}, slept).at(10, timer(dueAt, more), say(), end())

describe('a timer', () => {
  test('keeps the agent running, and says until when', () => {
    expect(asleep(300).verdictAt(100)).toMatchObject({ reason: 'scheduled', evidence: { goesOnAt: ms(300) } })
  })

  test('is stuck ten minutes after its time, not counting the time that the machine slept', () => {
    expect([899, 900].map((at) => asleep(300).reasonAt(at))).toEqual(['scheduled', 'wake-overdue'])
    expect(asleep(300, {}, [[200, 2000]]).reasonAt(2500)).toBe('scheduled')
  })

  test('that fell due during the turn is timed from the end of the turn', () => {
    const agent = session().at(1, timer(60)).at(HOUR, say(), end())
    expect(agent.reasonAt(HOUR + MINUTE)).toBe('scheduled')
  })

  test('whose time is only an estimate hands back, and is never stuck', () => {
    const agent = asleep(300, { isEstimate: true })
    expect([30, 45].map((at) => agent.reasonAt(at * MINUTE))).toEqual(['scheduled', 'handed-back'])
  })

  test('keeps its session from expiring, but not from being closed', () => {
    expect(asleep(20 * HOUR).reasonAt(19 * HOUR)).toBe('scheduled')
    expect(asleep(300).reasonAt(100, gone(50))).toBe('closed')
  })

  test('is used up by its tick', () => {
    expect(asleep(300).at(300, turnStart, say(), end()).reasonAt(310)).toBe('handed-back')
  })

  test('that the user cancels between turns raises nothing', () => {
    expect(asleep(300).at(50, { kind: 'timer-end', id: 't' }).reasonAt(60)).toBe('interrupted')
  })

  test.each([
    ['It failed. Shall I roll back?', 'handed-back'],
    ['**要回滚吗？**', 'handed-back'],
    ['Which one?\n\n1. Roll back\n2. Retry', 'handed-back'],
    [`${'Log line.\n'.repeat(500)}Roll back?`, 'handed-back'],
    ['Is it up? Not yet.', 'scheduled'],
    ['Why did it fail?\n\nThe disk was full.', 'scheduled'],
    ['Roll back? 🙂', 'handed-back'],
    ['Roll back? (yes/no)', 'handed-back'],
    ['Should I roll back? Let me know.', 'handed-back'],
    ['Is it live? Not yet (next check in 5 min).', 'scheduled'],
  ])('holds a tick unless that ends on a question (%#)', (reply, reason) => {
    expect(asleep(300).at(300, turnStart, timer(600), say(reply), end()).reasonAt(310)).toBe(reason)
  })

  describe("and a later turn of the user's that sets none", () => {
    test('hands back, until the next tick', () => {
      const agent = asleep(300).at(100, prompt, say(), end())
      expect(agent.reasonAt(110)).toBe('handed-back')
      expect(agent.at(300, turnStart, timer(600), say(), end()).reasonAt(310)).toBe('scheduled')
    })

    test('hands back after the job that the turn started', () => {
      const agent = asleep(HOUR).at(100, prompt, job('make'), say(), end())
      expect(agent.reasonAt(150)).toBe('background')
      agent.at(200, { kind: 'job-end', id: 'make' }, turnStart, say(), end())
      expect(agent.reasonAt(210)).toBe('handed-back')
    })

    test('hands back after a tick that was queued behind it', () => {
      const agent = asleep(300).at(100, prompt).at(400, say(), end())
      agent.at(401, turnStart, timer(600)).at(420, say(), end())
      expect(agent.reasonAt(430)).toBe('handed-back')
    })
  })
})

describe('a background job', () => {
  const heldFor = (agent) => agent.verdictAt(2 * HOUR).since - agent.thread.turn.end.event.at

  test.each([
    [job('cargo test'), 'Started.', 600],
    [job('npm run dev'), 'Started.', 120],
    [job('cargo test'), 'Started. Shall I also lint?', 120],
    [job('cargo test', { wakes: false }), 'Started.', 0],
    [job('sleep 30'), 'Waiting.', 90],
    [job('sleep 20m && echo up'), 'Waiting.', 1260],
    [job('sleep 30 && make'), 'Started.', 600],
    [job('tail -f log', { endsBy: ms(1810) }), 'Watching.', 1860],
  ])('%j, then "%s", holds the hand-back for %d s', (started, reply, seconds) => {
    expect(heldFor(session().at(10, started, say(reply), end()))).toBe(seconds * 1000)
  })

  test.each([
    ['make test', 100, 600],
    ['make test', 900, 0],
    ['npm start', 100, 0],
  ])('%s, from an earlier turn, holds a turn at %d s for %d s', (command, at, seconds) => {
    const agent = session().at(10, job(command), say(), end()).at(at, turnStart, say(), end())
    expect(heldFor(agent)).toBe(seconds * 1000)
  })

  test("holds no later turn of the user's", () => {
    expect(heldFor(session().at(10, job('make'), say(), end()).at(20, prompt, say(), end()))).toBe(0)
  })

  test('that runs sub-agents lasts as long as they do', () => {
    const agent = session().at(1, job('audit', { runsSubagents: true }))
    const child = agent.subagent('a', 2).at(3, tool('wait', 'poll'))
    agent.at(10, say(), end())
    expect(agent.verdictAt(15 * MINUTE).evidence.subagent).toBe('Task a')
    child.at(16 * MINUTE, result('wait'), say(), end())
    expect(agent.reasonAt(17 * MINUTE)).toBe('background')
  })
})

test.each([
  'pnpm dev',
  'cd web && npm run start:http 2>&1',
  'python -m http.server 8000',
  'python manage.py runserver',
  'npx vite --port 3000',
  'tsc --watch',
  'npx tsc -p . -w',
  'docker compose up db',
  'kubectl logs -f api',
  'node src/server.js',
])('%s serves or watches', (command) => expect(servesOrWatches(command)).toBe(true))

test.each([
  'npm test',
  'npx vite build',
  'gh run watch 12',
  'gh pr checks --watch',
  'docker compose up -d db',
  'make 2>&1 | tail -5',
  'pytest tests/test_server.py',
])('%s ends by itself', (command) => expect(servesOrWatches(command)).toBe(false))

describe('a question that does not block', () => {
  const asked = () => session().at(10, { kind: 'question', text: 'Which?' })

  test('shows for a minute while the agent works on', () => {
    expect([12, 20, 80].map((at) => asked().reasonAt(at))).toEqual(['working', 'question', 'working'])
  })

  test('shows again, as the same alarm, while the agent sleeps, until the user answers', () => {
    const agent = asked()
    const { mark } = agent.verdictAt(20)
    agent.at(100, tool('nap', 'poll', { sleeps: true, timeoutMs: HOUR * 1000 }))
    expect(agent.verdictAt(2000)).toMatchObject({ reason: 'question', mark })
    expect(agent.at(2001, prompt).verdictAt(2010)).toMatchObject({
      reason: 'scheduled',
      evidence: { goesOnAt: ms(100 + HOUR) },
    })
  })
})

test("a program's short turn raises nothing, and its long one hands back", () => {
  const endingAt = (seconds) => session({ drivenByProgram: true }).at(seconds, say(), end()).reasonAt(200)
  expect([endingAt(8), endingAt(90)]).toEqual(['unattended', 'handed-back'])
})

test('a turn with no reply says so', () => {
  expect(session().at(1, say('Looking.')).run(2, 'ls').at(3, end()).verdictAt(10).evidence.noReply).toBe(true)
  expect(session().at(3, say(), end()).verdictAt(10).evidence.noReply).toBeUndefined()
})

test('an agent that always reports being busy hands back all the same', () => {
  const agent = session({ staysBusy: true }).at(3, say(), end())
  expect(agent.reasonAt(10, { ...alive, ...reports('busy', 0) })).toBe('handed-back')
})
