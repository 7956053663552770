import { en, type TrayWords } from './en/tray.ts'
import { fr } from './fr/tray.ts'
import type { Language, Translated } from './language.ts'
import { zh } from './zh/tray.ts'

const WORDS: Translated<TrayWords> = { en, zh, fr }

export const trayWords = (language: Language): TrayWords => WORDS[language]
