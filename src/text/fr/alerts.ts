import type { AlertWords } from '../en/alerts.ts'

export const fr: AlertWords = {
  needsYou: (project) => `${project} a besoin de vous`,
  manyNeedYou: (count) => `${count} sessions ont besoin de vous`,
  andMore: (count) => `et ${count} de plus`,
  phoneTest: 'Ceci est un essai. Les alertes vous parviendront ici.',
  watching: 'Suivi des sessions en cours. Ctrl+C pour arrêter.',
  badTimeout: (given) => `--timeout attend un nombre de secondes, 2000000 au plus, et non « ${given} ».`,
}
