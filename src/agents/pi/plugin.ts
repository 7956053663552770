/**
 * The source of Beckon's extension, after the shared part in `setup/plugin-file.ts`. Pi tells that some
 * extension has opened a dialog, but not what for. Calls are approved one by one, each just after its start.
 */
export const LISTENER = `
export default (pi) => {
  let callId
  const tell = (context, prompts) => report(context.sessionManager?.getSessionId?.() ?? '', prompts)
  pi.on('tool_execution_start', (event) => {
    // A script's own calls are named after it, as in "call_6/1".
    callId = String(event.toolCallId).replace(/\\/\\d+$/, '')
  })
  pi.on('ui_prompt_start', (_event, context) => tell(context, callId ? [{ callId, at: Date.now() }] : []))
  pi.on('ui_prompt_end', (_event, context) => tell(context, []))
}
`
