/** One line of a unified diff, safe for a terminal or a page. */
export interface DiffLine {
  kind: 'file' | 'range' | 'kept' | 'added' | 'removed'
  text: string
}
