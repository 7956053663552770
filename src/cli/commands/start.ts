import { launchTray, phrase } from '../launch/launch.ts'

export async function run(): Promise<void> {
  const obstacle = await launchTray([])
  if (!obstacle) return
  console.error(await phrase((words) => words.watchingInstead(obstacle(words))))
  await (await import('./watch.ts')).run({})
}
