import { dshLogPath, heldOpen, recordedFrames, retimed } from '../../support/dsh-log.ts'
import { frameOf } from '../../support/zstd.ts'

/** Appends a real DSH recording frame by frame, as if it were happening now, through a held-open descriptor. */
export function playRecording(dshHome, name) {
  const frames = recordedFrames(name)
  const [[{ id, version }]] = frames
  const append = heldOpen(dshLogPath(dshHome, id, { version, compressed: true }))
  /** Stops before the first frame that has a row of this type. */
  function upTo(type) {
    while (frames.length > 0 && !frames[0].some((row) => row.type === type)) {
      append(frameOf(retimed(frames.shift(), Date.now())))
    }
  }
  return { upTo, toEnd: () => upTo(undefined) }
}
