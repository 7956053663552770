import type { Interpreter } from '../call.ts'

/** Enough of a language to tell its calls from its strings and comments, and the calls that matter. */
export interface InterpretedLanguage {
  /** Matches each comment, string and pattern. */
  inert: RegExp
  /** Matches up to the arguments of a call that deletes a folder with its contents. */
  removesTree?: RegExp
  /** Matches a call of an ORM or a database driver that drops or empties something. */
  wipes?: RegExp
  /** Matches up to the address of an HTTP request that deletes. */
  deletesAt?: RegExp
  /** Matches up to the arguments of a call that runs a command. */
  runs: RegExp
  /** `runs` counts only in a script that this matches. */
  runsNeeds?: RegExp
  /** A string that is itself run by a shell. */
  shellString?: RegExp
}

const quoted = (quote: string, stop = ''): string =>
  String.raw`${quote}[^${quote}\\${stop}]*(?:\\[\s\S][^${quote}\\${stop}]*)*${quote}?`
const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'g')

const LINE_STRINGS = [quoted('"', '\\n'), quoted("'", '\\n')]
const STRINGS = [quoted('"'), quoted("'"), quoted('`')]
const HASH_COMMENT = '(?<!\\$)#.*'
const SLASH_COMMENTS = String.raw`//.*|/\*[\s\S]*?(?:\*/|$)`
const PATTERN = String.raw`(?<=(?:^|[(,=:~!&|;{]|\bif|\bunless)\s{0,2})${quoted('/', '\\n')}`
const BRACKETED = String.raw`(?:\([^)]*\)?|\{[^}]*\}?|\[[^\]]*\]?|/[^/]*/?)`
const SUBSTITUTION = String.raw`(?<![$@%\w])s(?<mark>[/|#!,])(?:(?:\\.|(?!\k<mark>).)*(?:\k<mark>|$|\n)){2}`
const HERE_DOCUMENT = String.raw`<<[~-]?["']?(?<end>[A-Z_]{1,20})\b[\s\S]*?(?:\n[ \t]*\k<end>\b|$)`

/** An argument list with no filter: `()` or `({})`. */
const UNFILTERED = String.raw`\(\s*(?:\{\s*(?:where\s*:\s*\{\s*\}\s*)?\}\s*)?\)`

export const LANGUAGES: Record<Interpreter, InterpretedLanguage> = {
  python: {
    inert: anyOf(
      String.raw`"""(?:\\[\s\S]|[^\\])*?(?:"""|\\?$)`,
      String.raw`'''(?:\\[\s\S]|[^\\])*?(?:'''|\\?$)`,
      ...LINE_STRINGS,
      '#.*',
    ),
    wipes: anyOf(
      String.raw`\.(?:drop_all|drop_database|drop_collection|drop_tables|flushall|flushdb|delete_(?:collection|table|bucket|db_instance))\s*\(|\.drop\(\)`,
      String.raw`\.(?:objects(?:\.all\(\))?|query(?:\([\w.]{1,80}\))?)\.delete\(`,
      String.raw`\.objects(?:\.all\(\))?\.update\(|\.delete_many${UNFILTERED}`,
    ),
    deletesAt: /\b(?:requests|httpx)\.delete\s*\(/g,
    removesTree: /(?<!def )\b(?:rmtree|remove_tree)\s*\(/g,
    runs: /(?:(?:\b(?:subprocess|\w{1,3})|\))\.|(?<![\w.]))(?:system|popen|Popen|run|call|check_call|check_output|getoutput|getstatusoutput)\s*\(/g,
    runsNeeds: /\b(?:os|subprocess)\b/,
  },
  javascript: {
    inert: anyOf(SLASH_COMMENTS, ...LINE_STRINGS, quoted('`'), PATTERN),
    removesTree:
      /\b(?:(?:rm|rmdir|remove)(?:Sync)?\s*\((?=[^;{\n]{0,300}\{[^}]{0,100}recursive\s*:\s*(?:true|!0|1))|(?:rimraf(?:\.sync|Sync)?|(?:removeSync|emptyDirSync))\s*\((?<!Deno\.removeSync\())/g,
    wipes: anyOf(
      String.raw`\.(?:deleteMany|destroyAll)${UNFILTERED}|\.updateMany\(\s*\{\s*(?:\}|data\s*:(?![^;]{0,300}\bwhere\b))`,
      String.raw`\.(?:dropDatabase|dropCollection|dropTable(?:IfExists)?|dropAllTables|dropSchema|flush[aA]ll|flush[dD][bB])\s*\(`,
      String.raw`\.(?:drop|truncate)\(\s*\)|\.sync\(\s*\{\s*force\s*:\s*true|\.destroy\(\s*\{\s*(?:truncate\s*:\s*true|where\s*:\s*\{\s*\})`,
      String.raw`\bdb\.delete\([\w.]{1,80}\)(?!\s*\.where)|\b(?:knex|db)\("·*"\)\.del(?:ete)?\(\)(?!\s*\.where)`,
    ),
    deletesAt: /\b(?:axios\.delete\s*\(|fetch\s*\((?=[^;]{0,300}\bmethod\s*:))/g,
    runs: /(?<!\/[a-z]{0,4}\.)\b(?:exec|execFile|spawn)(?:Sync)?\s*\(/g,
    runsNeeds: /child_process|Bun\.spawn|shelljs|(?:exec|spawn)Sync/,
  },
  ruby: {
    inert: anyOf(HASH_COMMENT, ...STRINGS, `%[qQwx]${BRACKETED}`, HERE_DOCUMENT, PATTERN),
    wipes:
      /\b[A-Z]\w{0,80}(?:\.(?:all|unscoped))?\.(?:delete_all|destroy_all|update_all)\b|\.(?:drop_table|truncate_tables|flushall|flushdb)\b/g,
    removesTree: /(?<![:\w])(?:rm_rf?|rmtree|remove_dir|remove_entry(?:_secure)?)\b[ (]/g,
    runs: /(?<![:\w])(?:system|exec|spawn|popen[23]?|capture[23]e?)\b[ (]?/g,
    shellString: /^(?:`|%x)/,
  },
  perl: {
    inert: anyOf(
      SUBSTITUTION,
      HASH_COMMENT,
      ...STRINGS,
      String.raw`(?<![$@%\w])(?:q[qwxr]?|m)${BRACKETED}`,
      HERE_DOCUMENT,
      PATTERN,
    ),
    removesTree: /(?<![$@%\w])(?:rmtree|remove_tree)\b[ (]/g,
    runs: /(?<![$@%\w])(?:system|exec)\b[ (]?/g,
    shellString: /^(?:`|qx)/,
  },
  php: {
    inert: anyOf(SLASH_COMMENTS, HASH_COMMENT, ...STRINGS),
    wipes: /(?:::|->)truncate\(\)|Schema::drop\w*\(|(?:::query\(\)|::table\("·*"\))->delete\(\)/g,
    runs: /(?<![$>\w])(?:system|exec|shell_exec|passthru|popen)\s*\(/g,
    shellString: /^`/,
  },
  awk: { inert: anyOf(HASH_COMMENT, quoted('"'), PATTERN), runs: /\bsystem\s*\(/g },
}
