/** The defaults that the hook needs. They stand apart from the schema, which it has no time to load. */

export const DEFAULT_HOOKS = { pendingCommand: true, liveAlerts: true, turnSummary: false }

export const DEFAULT_FINDINGS = {
  identicalCalls: { warning: 3, critical: 5 },
  similarCalls: { warning: 4, critical: 6 },
  cycleRounds: { warning: 2, critical: 3 },
  sameError: { warning: 2, critical: 3 },
  errorRate: { warning: 0.2, critical: 0.3 },
  contextUsed: { warning: 0.8, critical: 0.95 },
  window: 100,
  cap: 50,
}
