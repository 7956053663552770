/** `status` and `replay` start from here, so that the build can give them a bundle of their own. */
export { run } from './run.ts'
