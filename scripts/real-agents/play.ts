// The sandbox's program: it makes a project, starts the model and Beckon, and plays one scenario.
import { loadAgent } from './agent.ts'
import { writeFiles } from './files.ts'
import { ScriptedModel } from './model/scripted-model.ts'
import { Observer } from './observer.ts'
import { HOME, PROJECT } from './places.ts'
import { record } from './recording.ts'
import type { Job } from './sandbox.ts'
import { Terminal } from './terminal.ts'

const { id, scenario, patienceMs, isRecorded }: Job = JSON.parse(process.argv[2] ?? '')
const agent = await loadAgent(id)
const model = new ScriptedModel()
const terminal = new Terminal(agent, model)

writeFiles(HOME, agent.files)
writeFiles(PROJECT, {
  '.gitignore': 'build\n.remote.git\n',
  'src/app.js': 'export const port = 3000\n',
  'build/bundle.js': '',
  'build.sh': 'echo building; sleep "$1"; echo built\n',
  'test.sh': 'echo "FAIL src/app.test.js: expected 200, got 500" >&2; exit 1\n',
})
// The remote is a folder, whose hook makes a push last two minutes.
terminal.sh(`git init -q -b main && git add -A
  git -c user.name=Demo -c user.email=demo@example.com commit -qm Start
  git init -q --bare .remote.git && git remote add origin ./.remote.git
  printf '#!/bin/sh\\nsleep 120\\n' > .remote.git/hooks/pre-receive && chmod +x .remote.git/hooks/pre-receive`)

let moments = 0
const beckon = new Observer(terminal, patienceMs, (label, verdict) => {
  if (isRecorded) record(agent, `${id}/${scenario}-${++moments}`, verdict, label)
})

try {
  await agent.scenarios[scenario]?.({ id, agent, terminal, model, beckon })
} catch (error) {
  beckon.fail(error instanceof Error ? error.message : String(error))
}
if (beckon.hasFailed) console.log(`  The screen:\n${terminal.screen().replace(/\s*\n\s*\n/g, '\n')}`)
process.exit(beckon.hasFailed ? 1 : 0)
