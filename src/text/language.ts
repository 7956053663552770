export type Language = 'en' | 'zh' | 'fr'

/** One area's words in every language, so that a missing translation does not compile. */
export type Translated<Words> = Record<Language, Words>

export const LOCALES: Translated<string> = { en: 'en', zh: 'zh-CN', fr: 'fr' }

/** `systemLocale` is a tag such as `fr-CA` or `zh_CN.UTF-8`. */
export function chooseLanguage(setting: Language | 'system', systemLocale: string): Language {
  if (setting !== 'system') return setting
  const primary = systemLocale.toLowerCase().split(/[^a-z]/)[0]
  return primary === 'zh' || primary === 'fr' ? primary : 'en'
}
