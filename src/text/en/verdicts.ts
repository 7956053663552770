import type { FailureKind } from '../../engine/events/events.ts'
import type { VerdictWords } from '../verdicts/words.ts'

const FAILURES: Record<FailureKind, string> = {
  quota: 'quota used up',
  'rate-limit': 'rate limit reached',
  overloaded: 'provider overloaded',
  network: 'network error',
  access: 'key or login refused',
  context: 'context window full',
  'output-limit': 'output limit reached',
  other: 'request failed',
}

const is = (probably: boolean) => (probably ? 'is probably' : 'is')
const waiting = (probably: boolean) => (probably ? 'Probably waiting' : 'Waiting')

export const en: VerdictWords = {
  dismissed: 'Dismissed',
  states: {
    dangerous: 'Dangerous',
    erroring: 'Erroring',
    stuck: 'Stuck',
    waiting: 'Waiting',
    done: 'Done',
    running: 'Running',
    idle: 'Idle',
  },
  reasons: {
    destructive: ({ who, probably }) => ({
      headline: `${who} ${probably ? 'probably wants' : 'wants'} to run a destructive command`,
      lead: `A destructive command ${probably ? 'probably awaits' : 'awaits'} your decision`,
    }),
    approval: ({ who, probably, call }) => ({
      headline: `${who} ${is(probably)} waiting for your approval`,
      lead: `${waiting(probably)} for your approval${call ? '' : ' (command not visible)'}`,
    }),
    question: ({ who, probably }) => ({
      headline: `${who} ${probably ? 'probably has' : 'has'} a question for you`,
      lead: `${waiting(probably)} for your answer`,
    }),
    plan: ({ who, probably }) => ({
      headline: `${who} ${probably ? 'probably has' : 'has'} a plan for you to review`,
      lead: `${waiting(probably)} for you to review its plan`,
    }),
    'handed-back': ({ who, job, turn, noReply }) =>
      noReply
        ? { headline: `${who} stopped with no reply`, lead: 'The turn ended with no reply' }
        : job
          ? {
              headline: `${who} replied; \`${job}\` is still running`,
              lead: `Replied; “${job}” is still running`,
            }
          : {
              headline: `${who} is done${turn && `, after ${turn}`}`,
              lead: turn ? `Took ${turn}` : 'Done',
            },
    died: ({ who }) => ({
      headline: `${who} stopped unexpectedly`,
      lead: 'Its process ended in the middle of a turn',
    }),
    'turn-failed': ({ who, failure, resets }) => ({
      headline: `${who} stopped: ${FAILURES[failure]}${resets && ` until ${resets}`}`,
      lead: `Stopped (${FAILURES[failure]}${resets && ` until ${resets}`})`,
    }),
    retrying: ({ who, count, failure }) => ({
      headline: `${who} keeps retrying: ${FAILURES[failure]}`,
      lead: `Retried ${count} times with no reply from the model`,
    }),
    failing: ({ who, count }) => ({
      headline: `${who} keeps failing`,
      lead: `Its last ${count} calls failed`,
    }),
    'tool-overdue': ({ who, call, limit, editor }) =>
      editor
        ? {
            headline: `${who} is stuck in an editor`,
            lead: `A command is waiting in ${editor}, where nobody can type`,
            sentence: call && `\`${call}\` is waiting in ${editor}, where nobody can type`,
          }
        : {
            headline: `${who} has a call that is taking too long`,
            lead: `A call has been running for over ${limit}`,
            sentence: call && `\`${call}\` has been running for over ${limit}`,
          },
    loop: ({ who, call, count, cycle, restartedBy }) => ({
      headline: `${who} is going in circles`,
      ...(restartedBy
        ? {
            lead: {
              continuation: `Was sent back to work ${count} times, and did nothing new`,
              compaction: `Did the same work again after each of ${count} compactions`,
            }[restartedBy],
          }
        : cycle > 1
          ? { lead: `Repeated the same ${cycle} calls ${count} times with the same results` }
          : {
              lead: `Ran one call ${count} times with the same result`,
              sentence: call && `Ran \`${call}\` ${count} times with the same result`,
            }),
    }),
    silent: ({ who, limit }) => ({
      headline: `${who} has gone quiet`,
      lead: `The model has made no progress for over ${limit}`,
    }),
    'wake-overdue': ({ who, goesOn }) => ({
      headline: `${who} did not wake up`,
      lead: `It was due to go on by itself at ${goesOn}`,
    }),
    scheduled: ({ who, goesOn }) => ({
      headline: `${who} will go on by itself`,
      lead: `Goes on by itself at ${goesOn}`,
    }),
    background: ({ who, goesOn }) => ({
      headline: `${who} is working in the background`,
      lead: goesOn
        ? `Watching for events, until ${goesOn} at the latest`
        : 'Waiting for work in the background',
    }),
    tool: ({ who }) => ({ headline: `${who} is running a tool`, lead: 'Running a tool' }),
    working: ({ who }) => ({ headline: `${who} is working`, lead: 'The model is working' }),
    closed: ({ who }) => ({ headline: `${who} was closed`, lead: 'The session was closed' }),
    expired: ({ who }) => ({ headline: `${who} is inactive`, lead: 'Nothing has happened for a long time' }),
    interrupted: ({ who }) => ({ headline: `${who} was interrupted`, lead: 'The turn was interrupted' }),
    unattended: ({ who }) => ({
      headline: `${who} needs nothing from you`,
      lead: 'Its last turn was automatic or imported',
    }),
    unknown: ({ who }) => ({
      headline: `${who} may have finished`,
      lead: 'The log does not show whether the turn has ended',
    }),
  },
  limitReset: ({ who, resets }) => ({
    headline: `${who} can go on: its limit has reset`,
    lead: `The limit reset at ${resets}. Say continue`,
  }),
  nearLimit: (agent, percent, resets) =>
    `${agent} has used ${percent}% of its limit, which resets at ${resets}`,
  unchecked: {
    'too-long': ' (command too long to check)',
    'no-parser': ' (PowerShell could not be checked)',
  },
  subagentOf: (project) => `A sub-agent of ${project}`,
  inSubagent: (label, sentence) => `Sub-agent${label && ` “${label}”`} · ${sentence}`,
  quoting: (lead, quote) => `${lead}: ${quote}`,
  nextSteps: {
    quota: 'Top up or wait for the reset, then say continue.',
    'rate-limit': 'Wait a moment, then say continue.',
    overloaded: 'Wait or switch models, then say continue.',
    network: 'Check your connection, then say continue.',
    access: 'Check your key or log in again, then say continue.',
    context: 'Compact the conversation, or start a new session.',
    'output-limit': 'Say continue, or ask for the work in smaller parts.',
    other: 'Look at the error, then say continue.',
    model: 'Interrupt it, then say continue.',
    tool: 'See whether it waits for input, and interrupt it if it hangs.',
    task: 'Interrupt it, and suggest another approach.',
    process: 'Resume the session to carry on.',
    retrying: 'It may recover by itself. If not, check your connection or switch models.',
  },
}
