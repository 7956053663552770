/**
 * The source of Beckon's plug-in, after the shared part in `setup/plugin-file.ts`. Both versions of opencode
 * load plug-ins from one folder: version 1 calls `server`, and version 2 calls `setup`.
 */
export const LISTENER = `
const open = new Map()

function take(type, data) {
  if (type === 'permission.asked') {
    const callId = data?.tool?.callID ?? data?.source?.id
    if (callId) open.set(data.id, { sessionId: data.sessionID, callId, at: Date.now() })
  } else if (type === 'permission.replied') open.delete(data?.requestID)
  else return
  const prompts = [...open.values()].filter(({ sessionId }) => sessionId === data?.sessionID)
  report(data?.sessionID ?? '', prompts.map(({ callId, at }) => ({ callId, at })))
}

export default {
  id: 'beckon',
  server: async () => ({ event: async ({ event }) => take(event.type, event.properties) }),
  setup(context) {
    const listen = async () => {
      const types = ['permission.asked', 'permission.replied']
      for await (const event of context.event.subscribe({ types })) take(event.type, event.data)
    }
    listen().catch(() => {})
  },
}
`
