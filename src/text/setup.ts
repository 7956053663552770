import { en, type SetupWords } from './en/setup.ts'
import { fr } from './fr/setup.ts'
import type { Language, Translated } from './language.ts'
import { zh } from './zh/setup.ts'

const WORDS: Translated<SetupWords> = { en, zh, fr }

export const setupWords = (language: Language): SetupWords => WORDS[language]
