/** The build makes this a file of its own, so that the hooks of other agents need not parse it. */
export { Parser } from 'acorn'
