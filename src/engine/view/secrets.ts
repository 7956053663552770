/**
 * Hides keys, tokens and passwords in text that is about to be shown or sent.
 *
 * Every pattern starts at a fixed prefix or at a word's edge, and looks ahead a bounded distance or consumes
 * what it scans, which keeps the time linear. None needs a key's end, because text is often cut short.
 */

const MASK = '•••'

/** A published prefix, which stays readable, and the body that follows it. */
const PROVIDER_KEYS: readonly (readonly [prefix: string, body: string])[] = [
  // A digit or a capital tells a key from a name such as `sk-learn-demo`.
  ['sk-(?:ant-|proj-|or-|svcacct-|admin-)', String.raw`[\w-]{4,}`],
  ['sk-', String.raw`(?=[\w-]{0,40}[A-Z]|[a-z]{0,40}\d[a-z\d]{4}|[\w-]{0,20}[a-z\d]{16})[\w-]{6,}`],
  ['[sr]k_(?:live|test)_|whsec_', String.raw`\w{4,}`],
  ['gh[pousr]_|github_pat_', String.raw`\w{4,}`],
  ['gl(?:pat|dt|rt|ptt|cbt|oas|soat)-', String.raw`[\w.-]{4,}`],
  ['AKIA|ASIA', String.raw`(?=[A-Z]{0,15}\d|[A-Z]{16})[A-Z\d]{4,}`],
  [String.raw`AIza|ya29\.|GOCSPX-`, String.raw`[\w.-]{4,}`],
  ['xox[a-z]-|xapp-', String.raw`[\w-]{4,}`],
  ['npm_|hf_|gsk_|r8_|xai-|pplx-|nvapi-|tvly-', String.raw`(?=[a-z\d]{0,40}[A-Z]|[a-z\d]{24})[\w-]{6,}`],
  [
    String.raw`pypi-(?=AgE)|do[por]_v1_|dckr_pat_|shp(?:at|ss|ca)_|lin_api_|sbp_|hv[sb]\.`,
    String.raw`[\w-]{8,}`,
  ],
  [String.raw`SG\.`, String.raw`[\w-]{16}[\w.-]*`],
  ['AGE-SECRET-KEY-', String.raw`\w+`],
  ['eyJ', String.raw`[\w-]{8}[\w.-]*`],
]
const PROVIDER_KEY = new RegExp(
  String.raw`(?:(?<![\w-])|(?<=\\[nt]))(?:${PROVIDER_KEYS.map(([prefix, body]) => `(${prefix})${body}`).join('|')})`,
  'g',
)

// The body is matched by its shape, so that a command after a lone header line stays readable.
const PRIVATE_KEY =
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)(?:(?:\s|\\[rn]){0,20}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}|[A-Za-z\d+/=]{16,}|[A-Za-z\d+/=]{1,15}(?=(?:\s|\\[rn]){0,20}(?:-----END|…|$)))){1,1000}/g

/** Stops where the shell would, and before a substitution, whose command must stay readable. */
const BARE = String.raw`(?:[^\s"'\x60;&|<>()\\$]|\$(?!\()){1,4096}`
const QUOTED = String.raw`\\"[^"\\\n]{0,4096}(?:\\")?|"(?:[^"\\\n]|\\.){0,4096}"?|'[^'\n]{0,4096}'?`
const VALUE = `(${QUOTED}|${BARE})`
const SECRET_NAME =
  '(?:pass(?:word|wd|phrase)|(?<![a-z])pass(?!:)|[_-]pwd|secret|token|(?:api|access|secret|private|auth|account|master|signing|encryption|license)[_-]?key(?:_base)?|_auth|[_-]pat)'
const SAME_COMMAND = String.raw`\b[^\n;&|]{0,200}?\s`

/** Each is what introduces a secret, which stays, and then the secret. */
const INTRODUCED = [
  [String.raw`\b[a-z][a-z\d+.-]{1,20}://[^\s/:@"']{0,200}:`, String.raw`([^\s/"']{1,300})(?=@)`, 'i'],
  [String.raw`\bhttps?://`, String.raw`([\w-]{20,300})(?=@)`, 'i'],
  [
    String.raw`hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/|api\.telegram\.org/bot`,
    String.raw`([\w/:-]+)`,
    '',
  ],
  ['[?&](?:key|sig|signature|auth|x-amz-signature|x-goog-signature|pwd)=', VALUE, 'i'],
  [
    String.raw`\bauthorization\\?["']?\s{0,4}[:=]\s{0,4}\\?["']?(?:(?:bearer|basic|token|bot|apikey) {1,4}|(?=\S{16}))`,
    `(${BARE})`,
    'i',
  ],
  [String.raw`\bBearer {1,4}`, String.raw`((?=[a-z_.-]{0,40}\d|[\w.-]{20})[\w.~+/=-]{6,})`, 'i'],
  [
    String.raw`\bcookie: {0,4}`,
    String.raw`([\w.-]{1,100}=[^\s"';]+(?:; ?[\w.-]{1,100}=[^\s"';]+){0,50})`,
    'i',
  ],
  [`${SECRET_NAME}=(?![=>])`, VALUE, 'i'],
  [String.raw`\b[A-Z][A-Z\d_]{0,40}_KEY=`, VALUE, ''],
  // With a colon or spaces around it, a bare word may be prose or code: it must look like no word.
  [
    String.raw`${SECRET_NAME}\\?["']?(?: {0,4}: {0,4}| {1,4}= {1,4})`,
    String.raw`(${QUOTED}|(?=[\w./+-]{0,60}[\d!@#%]|[a-z-]{20})(?=\S{6})${BARE})`,
    'i',
  ],
  ['(?:password|passwd): {1,4}', String.raw`([a-z]{6,100})(?=\r?\n|$)`, 'i'],
  [
    String.raw`(?<![\w-])--?[a-z\d-]{0,30}?${SECRET_NAME} {1,4}(?!-|(?:flag|option|is|and|or|to)\s)`,
    VALUE,
    'i',
  ],
  [String.raw`\b(?:aws_secret_access_key|aws_session_token|_authToken) {1,4}(?!=)`, VALUE, 'i'],
  [String.raw`\b(?:identified by|password) (?=')`, VALUE, 'i'],
  [String.raw`\b(?:mysql[a-z]{0,8}|mariadb)${SAME_COMMAND}-p`, VALUE, ''],
  [String.raw`\bcurl${SAME_COMMAND}(?:-[a-zA-Z]{0,5}u ?|--user[ =])["']?[^\s:"']{0,100}:`, `(${BARE})`, ''],
  [
    String.raw`\b(?:sshpass\s{1,4}|(?:(?:docker|podman|az|registry) login|mongo(?:sh|dump|restore)?)${SAME_COMMAND})-p ?`,
    VALUE,
    '',
  ],
  [String.raw`\bsqlcmd${SAME_COMMAND}-P ?`, VALUE, ''],
  [String.raw`\bredis-cli${SAME_COMMAND}-a `, VALUE, ''],
].map(([lead, value, flags]) => new RegExp(`(${lead})${value}`, `g${flags}`))

/** A variable, a substitution, a path or a switch gives nothing away, and may be what the reader must see. */
const NO_SECRET =
  /^(?:\$\{?[A-Za-z_][\w:]*\}?$|\$\{\{|%\w+%$|(?:true|false|null|none)\b|~\/|\.{1,2}\/|$)|\$\(|`/i

/** In `echo "token=" && rm -rf "x"`, what seems to be a quoted value lies between two strings. */
const isBetweenStrings = (body: string): boolean =>
  /^\s/.test(body) || (/[;&|]/.test(body) && /\s/.test(body))

function maskValue(_match: string, lead: string, value: string): string {
  const [, open = '', body = '', close = ''] = /^(\\?["']|)(.*?)(\1|)$/s.exec(value) ?? []
  return NO_SECRET.test(body) || (open && isBetweenStrings(body)) ? lead + value : lead + open + MASK + close
}

const maskProviderKey = (_match: string, ...groups: unknown[]): string =>
  `${groups.find((group) => typeof group === 'string')}${MASK}`

/** Replacing through a function is slow even where nothing matches, as in most text. */
const replaced = (text: string, pattern: RegExp, mask: (...groups: string[]) => string): string =>
  text.search(pattern) < 0 ? text : text.replace(pattern, mask)

export function maskSecrets(text: string): string {
  const withoutKeys = replaced(text.replace(PRIVATE_KEY, `$1${MASK}`), PROVIDER_KEY, maskProviderKey)
  return INTRODUCED.reduce((masked, pattern) => replaced(masked, pattern, maskValue), withoutKeys)
}
