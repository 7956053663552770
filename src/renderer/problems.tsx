import type { Problem } from '../engine/view/snapshot.ts'
import { describeProblem } from '../text/problems.ts'
import { shortPath, usePage } from './context.ts'
import { Icon } from './icons.tsx'

/** More than this are folded, so that they do not push the sessions out of sight. */
const SHOWN_OPEN = 2

export function Problems() {
  const { snapshot, words } = usePage()
  const { problems } = snapshot
  if (problems.length === 0) return null
  const list = (
    <ul>
      {problems.map((problem, index) => (
        <ProblemItem key={index} problem={problem} />
      ))}
    </ul>
  )
  return (
    <section class="problems" aria-label={words.problems(problems.length)}>
      {problems.length <= SHOWN_OPEN ? (
        list
      ) : (
        <details>
          <summary>
            <Icon name="problem" />
            {words.problems(problems.length)}
            <Icon name="forward" />
          </summary>
          {list}
        </details>
      )}
    </section>
  )
}

function ProblemItem({ problem }: { problem: Problem }) {
  const { language, home } = usePage()
  const path = problem.path && shortPath(problem.path, home)
  const { what, where, next } = describeProblem({ ...problem, path }, language)
  return (
    <li>
      <Icon name="problem" />
      <div>
        <p class="what">{what}</p>
        {where && <p class="path">{where}</p>}
        <p class="secondary">{next}</p>
      </div>
    </li>
  )
}
