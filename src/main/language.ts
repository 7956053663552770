import { app } from 'electron'
import type { Settings } from '../store/settings-schema.ts'
import { chooseLanguage, type Language } from '../text/language.ts'

export const systemLocale = (): string => app.getPreferredSystemLanguages()[0] ?? 'en'

export const languageOf = ({ language }: Pick<Settings, 'language'>): Language =>
  chooseLanguage(language, systemLocale())
