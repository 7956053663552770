import { followMuteLinks, isMuted } from '../../alerts/policy/mute.ts'
import { sessionKey } from '../../engine/view/snapshot.ts'
import { endpointOf, modelToFollow } from '../../sidecar/endpoint.ts'
import { Follower } from '../../sidecar/follower.ts'
import { bodyOf, questionOf } from '../../sidecar/request.ts'
import { notesFile, readNotes } from '../../store/notes.ts'
import { SIDECAR_WORDS } from '../../text/notes/index.ts'
import { visible } from '../../text/visible.ts'
import { toJson } from '../json-line.ts'
import { Refusal } from '../refusal.ts'
import { sessionOfArgument } from '../session-argument.ts'
import { openTerminal, paint, print, problemLine, warn } from '../terminal.ts'

export async function run(name: string): Promise<void> {
  const terminal = openTerminal()
  const { settings, language, paths, problems } = terminal
  const words = SIDECAR_WORDS[language].preview
  const { sidecar } = settings
  const { agent, files } = await sessionOfArgument(name, terminal)
  const [file = name] = files
  const follower = new Follower({ agent, file, settings, isLive: () => false })
  await follower.catchUp()
  if (follower.recentSteps.isEmpty) throw new Refusal(words.nothing(visible(name)))

  const { id = '', cwd = '', model: used } = follower.recentSteps.thread.facts
  const { notes } = readNotes(notesFile(paths.data, sessionKey(agent.id, id)))
  const question = questionOf(follower.recentSteps, notes.at(-1), language)
  const endpoint = endpointOf(sidecar)
  const followed = modelToFollow(agent.id, used)
  const model = sidecar.model ?? followed ?? endpoint.defaultModel ?? ''
  print(`POST ${visible(endpoint.baseUrl)}/chat/completions`, toJson(bodyOf(question, model, sidecar)))
  for (const { role, content } of question.messages) {
    print('', paint('bold', `[${role}]`), ...content.split('\n').map(visible))
  }

  for (const problem of problems) warn(problemLine(problem, language))
  if (!sidecar.model && model !== endpoint.defaultModel) warn(words.modelUnsure)
  await followMuteLinks([{ cwd }], settings.mutedProjects)
  if (isMuted({ cwd }, settings.mutedProjects)) warn(words.muted)
  warn(words.notSent)
}
