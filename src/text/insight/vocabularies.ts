import type { Translated } from '../language.ts'
import { en } from './en.ts'
import { fr } from './fr.ts'
import type { Vocabulary } from './words.ts'
import { zh } from './zh.ts'

export const VOCABULARIES: Translated<Vocabulary> = { en, zh, fr }
