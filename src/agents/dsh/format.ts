import type { SessionFormat } from '../../sessions/store.ts'
import { jsonlFormat } from '../../sessions/stores/files/format.ts'
import { DshDecoder } from './decoder.ts'
import { dshLayout } from './layout.ts'

export const format: SessionFormat = jsonlFormat({
  layout: dshLayout,
  recognises: (row) => row.type === 'session' && 'version' in row && 'createdAt' in row,
  createDecoder: (options) => new DshDecoder(options),
})
