/** Secrets that are known by their place in a URL, a header or a statement. */
import { BARE, introduced, VALUE } from './values.ts'

const SCHEME = String.raw`\b[a-z][a-z\d+.-]{1,20}://`
/** `localhost:3000/@vite` has a port and no password. */
const NO_PORT = String.raw`(?!(?<=\b(?:https?|wss?|ssh)://[^\s/]{0,200})(?:\d+|\$\{?\w+\}?)[/?#])`
/** A password may hold `/` and `@`, so it ends at the last `@` before the host's path. */
const PASSWORD = String.raw`(?!//)[^\s"'@]{1,300}(?:@[^\s"'@/]{0,100}(?=@)){0,5}(?=@(?!sha256:))`

export const WEB_SECRETS: readonly RegExp[] = [
  introduced(String.raw`${SCHEME}(?![a-z]:[/\\])[^\s/:"'[]{0,200}:${NO_PORT}`, PASSWORD, 'i'),
  // A token in the place of the user's name
  introduced(
    SCHEME,
    String.raw`(?=[\w-]{20}|[a-zA-Z]{0,15}\d|(?:[a-z]{0,8}[A-Z]){3})[\w-]{16,300}(?=(?::(?:x-oauth-basic|•••)?)?@)`,
  ),
  // Go's address of a MySQL server
  introduced(String.raw`(?<![\w.-])[\w.-]{1,60}:`, String.raw`[^\s"':@]{1,100}(?=@(?:tcp|unix)\()`),
  introduced(
    String.raw`hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/|api\.telegram\.org/bot`,
    String.raw`[\w/:-]+`,
  ),
  introduced('[?&](?:key|sig|signature|auth|x-amz-signature|x-goog-signature)=', VALUE, 'i'),
  // With a known scheme any value is masked. Otherwise the value must not look like prose.
  introduced(
    String.raw`\bauthorization\\?["']?\]?\s{0,4}[:=]\s{0,4}\\?["']?(?:(?:bearer|basic|token|bot|api-?key) {1,4}|(?:[\w-]{2,30} {1,4})?(?=[^\s"']{16}|(?=[^\s"']{8})[a-z]{0,15}\d))`,
    BARE,
    'i',
  ),
  introduced(String.raw`\bBearer {1,4}`, String.raw`(?=[a-z_.-]{0,40}\d|[\w.-]{16})[\w.~+/=-]{6,}`, 'i'),
  introduced(
    String.raw`\bcookie\\?["']? {0,4}[:=] {0,4}\\?["']?`,
    String.raw`[\w.-]{1,100}=[^\s"';\\]+(?:; ?[\w.-]{1,100}=[^\s"';\\]+){0,50}`,
    'i',
  ),
  // A lone word after the colon is a password only where its line ends.
  introduced('(?:password|passwd): {1,4}', String.raw`[a-z]{6,100}(?=\r?\n|$)`, 'i'),
  introduced(
    String.raw`\b(?:identified (?:with \w{1,40} )?by|password) (?=')|\blogin \S{1,100}\s{1,8}password `,
    VALUE,
    'i',
  ),
  introduced('(?:密码|密钥|令牌)[是为：:= ]{1,3}', String.raw`[\w!@#%+/=.-]{6,}`),
]
