/** Secrets that are known by their place in a program's command line. */
import { BARE, CONTINUATION, GAP, introduced, masked, maskIntroduced, replaced, VALUE } from './values.ts'

/** The rest of a simple command, over continued lines and quoted separators. */
const ARGUMENTS = String.raw`(?:${CONTINUATION}|"[^"]{0,2000}"|'[^']{0,2000}'|[^\n;&|]){0,4000}`

/** An option's value, whether it follows a space or `=`, or is attached. */
const option = (names: string): RegExp =>
  introduced(String.raw`(?<=[\s"'])(?:${names})(?:${GAP}|=|(?<=[\s"']-\w))`)
/** For programs that take the next word for something else. */
const attached = (name: string): RegExp => introduced(String.raw`(?<=[\s"'])${name}(?!["'],)`)
/** The password of `user:password`, or the user where the password is empty, as an API key is sent. */
const login = (names: string): RegExp[] => {
  const lead = String.raw`(?<=[\s"'])(?:${names})(?:${GAP}|=)?["']?`
  return [
    introduced(String.raw`${lead}[^\s:%"']{0,100}[:%]`, String.raw`(?<='[^\s']{0,101})[^\s']{1,300}|${BARE}`),
    introduced(lead, String.raw`[^\s:"'=]{1,300}(?=:(?:[\s"']|$))`),
  ]
}
const ASSIGNED = introduced(String.raw`(?<=[\s"'=])\w[\w.-]{0,100}=(?<!\s-[\w-]{1,40}=)`)

/** For each program, the places of its secrets. */
const PROGRAMS: readonly (readonly [program: string, places: readonly RegExp[]])[] = [
  ['mysql[a-z]{0,8}|mariadb(?:-[a-z]{1,8})?|7z[az]?|unrar', [attached('-p')]],
  [
    'curl',
    [
      ...login('-[a-zA-Z]{0,5}[uU]|--(?:proxy-)?user'),
      introduced(
        String.raw`(?<=[\s"'])(?:-[a-zA-Z]{0,5}b|--cookie)(?:${GAP}|=)?["']?`,
        String.raw`[\w.-]{1,100}=[^\s"';]+(?:; ?[\w.-]{1,100}=[^\s"';]+){0,50}`,
      ),
      option('--oauth2-bearer'),
    ],
  ],
  ['(?:https?|xh)(?= )', login('-a|--auth')],
  ['smbclient|lftp|etcdctl', login('-[uU]|--user')],
  [
    '(?:docker|podman|az|registry|oc|cf|oras|skopeo) login|mongo(?:sh|dump|restore|import|export)?|cqlsh|cypher-shell',
    [option('-p')],
  ],
  // Only its first option: a later `-p` is the port of `ssh`.
  ['sshpass', [introduced(`^sshpass${GAP}-p${GAP}?`)]],
  ['sqlcmd|bcp|osql|zip|unzip|mosquitto_[ps]ub|ipmitool', [option('-P')]],
  ['(?:redis|valkey|keydb)-cli', [option('-a|AUTH|auth|requirepass')]],
  ['ldap[a-z]{3,8}|security add-[a-z-]{1,20}', [option('-w')]],
  ['keytool|jarsigner', [option('-(?:src|dest)?(?:store|key)pass|-new')]],
  [
    'rabbitmqctl',
    [introduced(String.raw`\b(?:add_user|change_password|authenticate_user)${GAP}\S{1,100}${GAP}`)],
  ],
  ['ssh-keygen', [option('-N|-P')]],
  ['openssl', [option('-[kK](?![a-z])'), introduced(String.raw`\spass:`)]],
  [
    'htpasswd',
    [
      introduced(
        String.raw`\s-[a-zA-Z]{0,4}b\w{0,4} (?:\S{1,200} ){1,2}`,
        String.raw`${VALUE}(?=\s{0,8}(?:$|>))`,
      ),
    ],
  ],
  ['sqlplus|expdp|impdp', [introduced(String.raw`\s\w{1,40}/`, String.raw`[^\s@/]{1,100}(?=@)`)]],
  ['gh secret set', [option('-b|--body')]],
  ['secret set|put-parameter', [option('--value')]],
  ['secretsmanager', [option('--secret-string')]],
  ['(?:vault|bao) login', [introduced(`login${GAP}(?![\\w-]{1,30}=|-)`)]],
  ['secrets set|kv (?:put|patch)|create secret', [ASSIGNED]],
  [
    'ConvertTo-SecureString',
    [introduced(`SecureString${GAP}(?:-(?:String|AsPlainText|Force)${GAP}){0,3}(?=["'])`)],
  ],
]

const COMMANDS = PROGRAMS.map(([program, places]) => ({
  command: new RegExp(String.raw`\b(?:${program})\b${ARGUMENTS}`, 'g'),
  places,
}))

/** Most text names none of them, and is spared a search for each. */
const ANY_PROGRAM = new RegExp(String.raw`\b(?:${PROGRAMS.map(([program]) => program).join('|')})\b`)

function maskArguments(text: string): string {
  if (!ANY_PROGRAM.test(text)) return text
  return COMMANDS.reduce(
    (rest, { command, places }) => replaced(rest, command, (line = '') => maskIntroduced(line, places)),
    text,
  )
}

/** The start of a command that reads a secret from its input. */
const READS_SECRET = String.raw`(?:sudo(?: -\w{1,5}){0,3} (?:-[a-zA-Z]{0,3}S|--stdin)|(?:sudo )?(?:chpasswd|passwd|smbpasswd|kinit|su|cryptsetup)\b|[^\n;&|]{0,200}?(?:${CONTINUATION}[^\n;&|]{0,200}?){0,4}(?:--(?:password|token|passphrase)-(?:stdin|fd)|--with-(?:token|api-key)|\bsecrets? (?:set|put|create|versions add)\b|\bvercel env add\b|\bvault login\b))`
const PIPE = String.raw`(?:\s|${CONTINUATION}){0,40}\|(?:\s|${CONTINUATION}){0,40}`

const PIPED = introduced(
  String.raw`\b(?:echo|printf|Write-Output)(?: -[neE]{1,3})?(?: ["']?%s(?:\\n)?["']?)?${GAP}|(?<=^|[\n;] {0,8})(?=["'])`,
  `${VALUE}(?=${PIPE}${READS_SECRET})`,
)
/** A here-string, or the first line of a here-document. */
const GIVEN_AS_INPUT = new RegExp(String.raw`(<<< {0,4}|<<-? ?["']?\w{1,20}["']?\r?\n)(${VALUE})`, 'g')
const READS_SECRET_LAST = new RegExp(
  String.raw`(?:^|[\n;&|] {0,4})${READS_SECRET}(?:[^\n;&|]|${CONTINUATION})*$`,
)
const LONGEST_READER = 300

function maskInput(text: string): string {
  return text.replace(GIVEN_AS_INPUT, (whole, lead: string, value: string, index: number) =>
    READS_SECRET_LAST.test(text.slice(Math.max(0, index - LONGEST_READER), index))
      ? lead + masked(value)
      : whole,
  )
}

const maskPiped = (text: string): string => (text.includes('|') ? maskIntroduced(text, [PIPED]) : text)

export const maskCommandLines = (text: string): string => maskArguments(maskInput(maskPiped(text)))
