/** PowerShell takes typographic single quotes for plain ones. */
export const quoteForPowerShell = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`
