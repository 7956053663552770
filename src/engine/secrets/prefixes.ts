/** Keys that are known by their own first characters. No pattern needs a key's end, because text is often cut short. */
import { MASK, replaced } from './values.ts'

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
    String.raw`pypi-(?=AgE)|do[por]_v1_|dckr_pat_|shp(?:at|ss|ca|pa)_|lin_api_|sbp_|sb_secret_|hv[sbr]\.|pscale_(?:pw|tkn|oauth)_|tskey-|sntry[su]_|PMAK-|ATATT3|sq0(?:atp|csp)-`,
    String.raw`[\w=-]{8,}`,
  ],
  // These short prefixes also start ordinary names, so the body must look random.
  [
    String.raw`ntn_|figd_|glsa_|glc_|ops_(?=ey)|vc[piark]_|dapi|nfp_|rnd_|napi_|npg_|tk_|fm2_|pul-|rubygems_|dp\.(?:pt|st|sa|ct)\.`,
    String.raw`(?=[A-Za-z\d]{0,20}\d)[A-Za-z\d]{12}[\w+/=.-]*`,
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

const keepingPrefix = (_match: string, ...groups: unknown[]): string =>
  `${groups.find((group) => typeof group === 'string')}${MASK}`

export const maskKnownKeys = (text: string): string =>
  replaced(text.replace(PRIVATE_KEY, `$1${MASK}`), PROVIDER_KEY, keepingPrefix)
