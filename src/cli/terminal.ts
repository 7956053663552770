import { styleText } from 'node:util'
import type { Problem, State } from '../engine/view/snapshot.ts'
import { type BeckonPaths, beckonPaths } from '../store/paths.ts'
import { type LoadedSettings, loadSettings } from '../store/settings.ts'
import { chooseLanguage, type Language } from '../text/language.ts'
import { describeProblem } from '../text/problems.ts'
import { systemLocale } from './locale.ts'

type Style = Parameters<typeof styleText>[0]

const COLOURS: Record<State, Style> = {
  dangerous: 'red',
  erroring: 'yellow',
  stuck: 'yellow',
  waiting: 'blue',
  running: 'green',
  idle: 'dim',
}

/** What every command starts from. */
export interface Terminal extends LoadedSettings {
  paths: BeckonPaths
  language: Language
}

export function openTerminal(): Terminal {
  const paths = beckonPaths()
  const loaded = loadSettings(paths.config)
  return { ...loaded, paths, language: chooseLanguage(loaded.settings.language, systemLocale()) }
}

export const paint = (style: Style, text: string): string =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text

export const paintState = (state: State, text: string): string => paint(COLOURS[state], text)

/** Text from a log must have been through `visible`. */
export const print = (...lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`)

export const warn = (line: string): void => void process.stderr.write(`beckon: ${line}\n`)

export const problemLine = (problem: Problem, language: Language): string =>
  describeProblem(problem, language).line

export const problemJson = (problem: Problem, language: Language): Problem & { message: string } => ({
  ...problem,
  message: problemLine(problem, language),
})
