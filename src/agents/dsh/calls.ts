import type { CallRole, ToolCall } from '../../engine/events/events.ts'
import type { DecoderOptions, Row } from '../agent.ts'
import { asRow, asRows, asText } from '../shared/fields.ts'
import { type CallShape, foreignToolShape, shellShape } from '../shared/shell-calls.ts'

const PATCHED_FILE = /^\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)$/gm

const about = (role: CallRole, subject: unknown): CallShape => ({ role, subject: asText(subject) ?? '' })

const writing = (paths: string[]): CallShape => ({ role: 'write', subject: paths.join(', '), writes: paths })

const pathIn = (value: unknown): string[] => (typeof value === 'string' ? [value] : [])

function builtInShape(tool: string, args: Row): CallShape | undefined {
  switch (tool) {
    case 'bash':
    case 'pwsh':
      return shellShape({
        text: asText(args.command) ?? '',
        dialect: tool === 'pwsh' ? 'powershell' : 'bash',
        cwd: asText(args.workdir),
      })
    case 'terminal_send':
      return args.text ? shellShape({ text: asText(args.text) ?? '', dialect: 'bash' }) : about('poll', '')
    case 'read':
      return about('read', args.file_path)
    case 'glob':
    case 'grep':
      return about('read', args.pattern)
    case 'write':
    case 'edit':
      return writing(pathIn(args.file_path))
    case 'str_replace_editor':
      return args.command === 'view' ? about('read', args.path) : writing(pathIn(args.path))
    case 'apply_patch':
      return writing(
        [...(asText(args.input) ?? '').matchAll(PATCHED_FILE)].flatMap(([, path]) => pathIn(path)),
      )
    case 'web_search':
    case 'web_fetch':
      return about('web', args.url ?? args.query)
    case 'run_code':
      return about('other', args.description ?? args.code)
    case 'ask_user_question':
      return about('question', asRows(args.questions)[0]?.question)
    case 'exit_plan_mode':
      return about('plan', args.plan)
    case 'workflow':
    case 'ralph':
      return about('delegate', args.description)
    case 'todo_write':
      return about('todo', '')
    case 'job_output':
    case 'job_list':
    case 'terminal_read':
    case 'list_agents':
    // It may block for an hour on a teammate that has no log here, so it is not a `delegate`.
    case 'wait_agent':
      return about('poll', args.job_id)
    default:
      return tool === 'subagent' || tool.startsWith('subagent_')
        ? about('delegate', args.description)
        : undefined
  }
}

export function describeCall(id: string, tool: string, args: unknown, options: DecoderOptions): ToolCall {
  const shape = builtInShape(tool, asRow(args)) ?? foreignToolShape(tool, args, options.shellTools)
  return { id, tool, args, ...shape }
}
