import { visible } from '../text/visible.ts'
import { shortPath, usePage } from './context.ts'
import { Section } from './frame.tsx'

export function Folders() {
  const { snapshot, home, words } = usePage()
  return (
    <Section heading={words.folders.heading}>
      <ul class="folders">
        {snapshot.folders.map(({ agent, agentName, path, exists, logs }) => (
          <li key={agent + path}>
            <span>{visible(agentName)}</span>
            <span class="path">{shortPath(path, home)}</span>
            <span class="secondary">{exists ? words.folders.logs(logs) : words.folders.missing}</span>
          </li>
        ))}
      </ul>
    </Section>
  )
}
