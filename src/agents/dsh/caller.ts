import type { ReadClues } from '../../mcp/caller-clues.ts'
import { dsh } from './index.ts'

/**
 * One server serves all of a DSH's sessions, and is told nothing about them. But a call is logged before
 * it runs, as `mcp__<server>__<tool>`, under whichever name the user gave the server.
 */
export const dshCaller: ReadClues = async ({ tool, hasArguments }) => ({
  agent: dsh,
  isTheCall: (call, { isRunning }) =>
    isRunning && call.tool.startsWith('mcp__') && call.tool.endsWith(`__${tool}`) && hasArguments(call.args),
})
