import { visible } from '../text/visible.ts'
import { shortPath, usePage } from './context.ts'
import { Section } from './frame.tsx'

export function Folders() {
  const { snapshot, home, words } = usePage()
  const found = snapshot.folders.filter(({ exists }) => exists)
  return (
    <Section heading={words.folders.heading}>
      {found.length === 0 && <p class="secondary">{words.folders.none}</p>}
      <ul class="folders">
        {found.map(({ agent, agentName, path, logs }) => (
          <li key={agent + path}>
            <span>{visible(agentName)}</span>
            <span class="path">{shortPath(path, home)}</span>
            <span class="secondary">{words.folders.logs(logs)}</span>
          </li>
        ))}
      </ul>
    </Section>
  )
}
