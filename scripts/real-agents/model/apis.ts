import { type Api, newId, type Reply } from './reply.ts'

const [TOKENS_IN, TOKENS_OUT] = [1000, 50]

function anthropicMessage({ text, calls = [] }: Reply, model: string) {
  const toolUses = calls.map(({ name, input }) => ({ type: 'tool_use', id: newId('toolu_'), name, input }))
  return {
    id: newId('msg_'),
    type: 'message',
    role: 'assistant',
    model,
    content: [...(text ? [{ type: 'text', text }] : []), ...toolUses],
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: { input_tokens: TOKENS_IN, output_tokens: TOKENS_OUT },
  }
}

const anthropic: Api = {
  path: /^\/v1\/messages$/,
  body: anthropicMessage,
  events(reply, model) {
    const { content, stop_reason, ...message } = anthropicMessage(reply, model)
    const blocks = content.flatMap((block, index) => {
      const [empty, delta] =
        'text' in block
          ? [{ text: '' }, { type: 'text_delta', text: block.text }]
          : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]
      return [
        { type: 'content_block_start', index, content_block: { ...block, ...empty } },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]
    })
    return {
      content: [
        { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
        ...blocks,
      ],
      closing: [
        { type: 'message_delta', delta: { stop_reason }, usage: message.usage },
        { type: 'message_stop' },
      ],
    }
  },
}

const openAiResponses: Api = {
  path: /^\/v1\/responses$/,
  events({ text, calls = [] }) {
    const phase = calls.length > 0 ? 'commentary' : 'final_answer'
    const content = [{ type: 'output_text', text }]
    const message = { type: 'message', id: newId('msg_'), role: 'assistant', phase, content }
    const items = calls.map(({ input, ...named }) => ({
      ...named,
      call_id: newId('call_'),
      ...(typeof input === 'string'
        ? { type: 'custom_tool_call', id: newId('ctc_'), input }
        : { type: 'function_call', id: newId('fc_'), arguments: JSON.stringify(input) }),
    }))
    const output = [...(text ? [message] : []), ...items].flatMap((item, output_index) =>
      ['added', 'done'].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item })),
    )
    const usage = { input_tokens: TOKENS_IN, output_tokens: TOKENS_OUT, total_tokens: TOKENS_IN + TOKENS_OUT }
    const id = newId('resp_')
    return {
      content: [{ type: 'response.created', response: { id } }, ...output],
      closing: [{ type: 'response.completed', response: { id, usage } }],
    }
  },
}

function chatCompletion({ text, calls }: Reply, model: string) {
  const tool_calls = calls?.map(({ name, input }, index) => ({
    index,
    id: newId('call_'),
    type: 'function',
    function: { name, arguments: JSON.stringify(input) },
  }))
  const message = { role: 'assistant', content: text ?? null, tool_calls }
  return {
    id: newId('chatcmpl-'),
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [{ index: 0, message, finish_reason: calls ? 'tool_calls' : 'stop' }] as const,
    usage: { prompt_tokens: TOKENS_IN, completion_tokens: TOKENS_OUT, total_tokens: TOKENS_IN + TOKENS_OUT },
  }
}

const openAiChat: Api = {
  path: /\/chat\/completions$/,
  body: chatCompletion,
  events(reply, model) {
    const { choices, usage, ...head } = chatCompletion(reply, model)
    const [{ message, finish_reason }] = choices
    const chunk = { ...head, object: 'chat.completion.chunk' }
    return {
      content: [{ ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] }],
      closing: [{ ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage }, '[DONE]'],
    }
  },
}

function geminiContent({ text, calls = [] }: Reply) {
  const functionCalls = calls.map(({ name, input }) => ({ functionCall: { name, args: input } }))
  const parts = [...(text ? [{ text }] : []), ...functionCalls]
  return {
    candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
    usageMetadata: { promptTokenCount: TOKENS_IN, candidatesTokenCount: TOKENS_OUT },
  }
}

const gemini: Api = {
  path: /:(streamG|g)enerateContent$/,
  body: geminiContent,
  events: (reply) => ({ content: [geminiContent(reply)], closing: [] }),
}

export const APIS = [anthropic, openAiResponses, openAiChat, gemini]
