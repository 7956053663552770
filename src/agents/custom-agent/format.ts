import type { SessionFormat } from '../../sessions/store.ts'
import { jsonlFormat } from '../../sessions/stores/files/format.ts'
import { SpoolDecoder } from './decoder.ts'
import { HEADER_TYPE, layout } from './layout.ts'

export const format: SessionFormat = jsonlFormat({
  layout,
  recognises: (row) => row.type === HEADER_TYPE,
  createDecoder: (options) => new SpoolDecoder(options),
})
