import type { LastReply } from '../../engine/findings/types.ts'
import type { TextBlock } from '../../engine/view/prose.ts'
import { formatClock } from '../../text/format.ts'
import { visibleLines } from '../../text/visible.ts'
import { usePage, useRelativePaths } from '../context.ts'
import { Section } from '../frame.tsx'

const CLASSES: Record<TextBlock['kind'], string | undefined> = {
  paragraph: undefined,
  heading: 'what',
  code: 'code',
}

const LIST_ITEM = /^\s*(?:•|\d+[.)]) /

const Lines = ({ text }: { text: string }) =>
  text.split('\n').map((line) => (LIST_ITEM.test(line) ? <span class="list-item">{line}</span> : `${line}\n`))

export function Reply({ sessionKey, reply }: { sessionKey: string; reply: LastReply }) {
  const shorten = useRelativePaths(sessionKey)
  const { words, language, now } = usePage()
  return (
    <Section heading={words.session.lastReply} aside={formatClock(reply.at, language, { now })}>
      <div class="reply">
        {reply.blocks.map(({ kind, text }, index) => (
          <p key={index} class={CLASSES[kind]} dir="auto">
            {/* Code may be there to be copied, so it stays exact. */}
            {kind === 'code' ? visibleLines(text) : <Lines text={visibleLines(shorten(text))} />}
          </p>
        ))}
      </div>
    </Section>
  )
}
