import { byName, type Interpreter, type Wrapper } from '../call.ts'
import { readOptions } from '../options.ts'

/** A `subcommand` that runs a program: from one of `options`, from the next operand, or from its input. */
const runsProgram =
  (language: Interpreter, subcommand: RegExp, options = ''): Wrapper =>
  ({ args, input, scope }) => {
    const { operands, values, has } = readOptions(args, { valued: `${options} e environment` })
    const text = values(options)[0] ?? operands[1] ?? input
    const runs = subcommand.test(operands[0] ?? '') && !has('sandbox')
    return runs && text !== undefined ? [{ language, text, scope }] : []
  }

/** The consoles of web frameworks, which run a program with the application's database at hand. */
export const CONSOLE_WRAPPERS = byName<Wrapper>({
  rails: runsProgram('ruby', /^(?:runner|r|console|c)$/),
  'manage.py django-admin flask': runsProgram('python', /^shell(?:_plus)?$/, 'c command'),
  artisan: runsProgram('php', /^tinker$/, 'execute'),
})
