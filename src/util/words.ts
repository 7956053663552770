/** The words of a name in any style: `deleteProject` and `delete-project` both give `delete` and `project`. */
export const wordsOfName = (name: string): string[] =>
  name
    .slice(0, 200)
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? []

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/))
