import { launchTray, phrase } from '../launch/launch.ts'
import { Refusal } from '../refusal.ts'

export async function run(): Promise<void> {
  const obstacle = await launchTray(['--demo'])
  if (obstacle) throw new Refusal(await phrase((words) => words.noDemo(obstacle(words))))
}
