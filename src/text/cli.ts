import { type CliWords, en } from './en/cli.ts'
import { fr } from './fr/cli.ts'
import type { Language, Translated } from './language.ts'
import { zh } from './zh/cli.ts'

const WORDS: Translated<CliWords> = { en, zh, fr }

export const cliWords = (language: Language): CliWords => WORDS[language]
