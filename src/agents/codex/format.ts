import type { SessionFormat } from '../../sessions/store.ts'
import { jsonlFormat } from '../../sessions/stores/files/format.ts'
import { layout } from './layout.ts'
import { isHeader, RolloutDecoder } from './rollout/decoder.ts'
import { titleBesideLog } from './titles.ts'

export const format: SessionFormat = jsonlFormat({
  layout,
  recognises: isHeader,
  createDecoder: (options) => new RolloutDecoder(options),
  openSideFacts(file) {
    const home = format.homeOf(file)
    return home === undefined ? undefined : titleBesideLog(home)
  },
})
