import { textBlocks } from './prose.ts'

/** A question further from the end than this many sentences is one that the reply went on to answer. */
const CLOSING_SENTENCES = 3
/** "Sound right?" says little without the sentence before it. */
const TOO_SHORT = 20
const TWO_SENTENCES = 180

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s+(?=[^a-z\s])|(?<=[。！？])/
const LIST_MARK = /^\s*(?:•|\d+[.)]) +/
const QUESTION = /[?？]["”»)]?$/
const COURTESY = /anything else|(?:can|may) I help|autre chose|还有(?:别的|其他|什么)/i

/** Only what is said to be so now. "Fixed the failing test" and "it fails if the file is missing" are not. */
const FAILURE = new RegExp(
  [
    /\bstill (?:fail(?:s|ing)?|broken|red|crash(?:es)?)\b/,
    /\b(?:tests?|specs?|checks?|build|lint|CI|deploy(?:ment)?|push|migration) (?:(?:is|are) (?:failing|broken)|fail(?:s|ed)?)\b/,
    /\b[1-9]\d* (?:failed|failing)\b(?! \w)/,
    /(?:\bI |^)(?:could ?n[o’']t|was (?:unable|not able) to|wasn[’']t able to|failed to)\b|\bI(?:[’']m| am) (?:blocked|unable to)\b/,
    /échoue(?:nt)? (?:encore|toujours)|\ba échoué|\bje n[’']ai pas (?:pu|réussi)/,
    /仍然?(?:失败|报错|未通过)|(?:测试|构建|编译|部署)(?:失败|未通过)|未能|我无法/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
)
const NOT_NOW =
  /\b(?:if|when|whenever|unless|would|should|will|no longer|previously|before|earlier|initially|fixed|now pass(?:es)?|no (?:tests?|checks?))\b|\bsi\b|corrigé|如果|已修复|不再/i

function sentencesOf(reply: string): string[] {
  const blocks = textBlocks(reply)
  const paragraphs = blocks.filter(({ kind }) => kind === 'paragraph')
  return (paragraphs.length > 0 ? paragraphs : blocks)
    .flatMap(({ text }) => text.split('\n'))
    .flatMap((line) => line.replace(LIST_MARK, '').split(SENTENCE_END))
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence))
}

/** The question that a reply closes with and what it says has failed, or else its first sentence. */
export function gistOfReply(reply: string): string {
  const sentences = sentencesOf(reply)
  const question = sentences
    .slice(-CLOSING_SENTENCES)
    .findLast((sentence) => QUESTION.test(sentence) && !COURTESY.test(sentence))
  const failure = sentences.findLast((sentence) => FAILURE.test(sentence) && !NOT_NOW.test(sentence))
  if (!question) return failure ?? sentences[0] ?? ''
  const context = question.length < TOO_SHORT ? sentences[sentences.lastIndexOf(question) - 1] : undefined
  const before = failure === question ? undefined : (failure ?? context)
  return before && before.length + question.length < TWO_SENTENCES ? `${before} ${question}` : question
}
