import type { SessionFormat } from '../../sessions/store.ts'
import { jsonlFormat } from '../../sessions/stores/files/format.ts'
import { TranscriptDecoder } from './decoder.ts'
import { layout } from './layout.ts'
import { isTranscriptRow } from './row-types.ts'

export const format: SessionFormat = jsonlFormat({
  layout,
  recognises: isTranscriptRow,
  createDecoder: (options) => new TranscriptDecoder(options),
})
