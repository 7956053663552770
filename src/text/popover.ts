import { en, type PopoverWords } from './en/popover.ts'
import { fr } from './fr/popover.ts'
import type { Translated } from './language.ts'
import { zh } from './zh/popover.ts'

export const POPOVER_WORDS: Translated<PopoverWords> = { en, zh, fr }

/** Each in its own language, so that it can be found from any other. */
export const LANGUAGE_NAMES: Translated<string> = { en: 'English', zh: '简体中文', fr: 'Français' }
