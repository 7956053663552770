import { maskSecrets } from '../../engine/view/secrets.ts'
import type { Message } from '../messages.ts'
import { fold, type Occurrence, occurrencesIn, type Searchable, type Word } from './words.ts'

const FULL_LENGTH = 64 * 1024
/** At most: two copies at two bytes each. */
const BYTES_PER_CHARACTER = 4
const BYTES_PER_MESSAGE = 100

interface Placed extends Pick<Message, 'role' | 'at'> {
  start: number
  end: number
}

export interface MatchedMessage {
  page: Page
  message: Placed
  /** Word by word. Their positions are the page's. */
  occurrences: Occurrence[]
}

/** Messages laid end to end, because one long text is searched several times faster than many short ones. */
export class Page implements Searchable {
  text = ''
  folded = ''
  readonly #messages: Placed[] = []

  get isFull(): boolean {
    return this.text.length >= FULL_LENGTH
  }

  get bytes(): number {
    return BYTES_PER_CHARACTER * this.text.length + BYTES_PER_MESSAGE * this.#messages.length
  }

  /** Masked before any search sees it: whether a guess at a secret is found would give the secret away. */
  add({ role, at, text }: Message): void {
    const line = `${maskSecrets(text).normalize()}\n`
    this.#messages.push({ role, at, start: this.text.length, end: this.text.length + line.length - 1 })
    this.text += line
    this.folded += fold(line)
  }

  match(words: readonly Word[]): Iterable<MatchedMessage> {
    const matched = new Map<Placed, MatchedMessage>()
    for (const word of words) {
      let index = 0
      for (const occurrence of occurrencesIn(this, word)) {
        let message = this.#messages[index]
        while (message && message.end < occurrence.position) message = this.#messages[++index]
        if (!message) break
        const known = matched.get(message)
        if (known) known.occurrences.push(occurrence)
        else matched.set(message, { page: this, message, occurrences: [occurrence] })
      }
    }
    return matched.values()
  }
}
