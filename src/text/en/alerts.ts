export interface AlertWords {
  needsYou(project: string): string
  manyNeedYou(count: number): string
  andMore(count: number): string
  phoneTest: string
  watching: string
  badTimeout(given: string): string
}

export const en: AlertWords = {
  needsYou: (project) => `${project} needs you`,
  manyNeedYou: (count) => `${count} sessions need you`,
  andMore: (count) => `and ${count} more`,
  phoneTest: 'This is a test. Alerts will reach you here.',
  watching: 'Watching for sessions. Ctrl+C stops.',
  badTimeout: (given) => `--timeout takes a number of seconds, up to 2000000, not “${given}”.`,
}
