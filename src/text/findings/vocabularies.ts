import { en } from '../en/findings.ts'
import { fr } from '../fr/findings.ts'
import type { Translated } from '../language.ts'
import { zh } from '../zh/findings.ts'
import type { Vocabulary } from './words.ts'

export const VOCABULARIES: Translated<Vocabulary> = { en, zh, fr }
