import { loadPrecompiled } from '../precompiled.ts'

await loadPrecompiled<typeof import('./helper.ts')>('./replay-helper.cjs').serve()
