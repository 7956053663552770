// Inside the sandbox. Every run has the same paths, so that a recording tells nothing of the machine.
export const DEMO = '/tmp/demo'
export const HOME = `${DEMO}/home`
export const PROJECT = `${DEMO}/shop-api`
export const PACKAGES = `${DEMO}/tools/node_modules`
export const RECORDINGS = `${DEMO}/recordings`
export const BECKON = `${DEMO}/beckon/dist/cli.js`

export const MODEL_PORT = 8787
export const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}`
export const DUMMY_KEY = 'dummy-key-for-the-scripted-model'
