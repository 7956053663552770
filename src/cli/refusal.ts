/** Ends a command with its message as one line on standard error, and exit code 1. */
export class Refusal extends Error {}
