import { en, type LaunchWords } from './en/launch.ts'
import { fr } from './fr/launch.ts'
import type { Language, Translated } from './language.ts'
import { zh } from './zh/launch.ts'

const WORDS: Translated<LaunchWords> = { en, zh, fr }

export const launchWords = (language: Language): LaunchWords => WORDS[language]
