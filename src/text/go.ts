import { en, type GoWords } from './en/go.ts'
import { fr } from './fr/go.ts'
import type { Language, Translated } from './language.ts'
import { zh } from './zh/go.ts'

const WORDS: Translated<GoWords> = { en, zh, fr }

export const goWords = (language: Language): GoWords => WORDS[language]
