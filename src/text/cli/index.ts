import type { Language, Translated } from '../language.ts'
import { type CliWords, en } from './en.ts'
import { fr } from './fr.ts'
import { zh } from './zh.ts'

const WORDS: Translated<CliWords> = { en, zh, fr }

export const cliWords = (language: Language): CliWords => WORDS[language]
