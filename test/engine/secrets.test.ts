// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell source
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { maskSecrets } from '../../src/engine/view/secrets.ts'

// Keys are put together here, so that no scanner takes this file for a leak.
const BODY = 'Q7x2Lm9Pz4Rt8Vw1Ks5Nb3Hd6Jf0Yc7Ga2Ue'
const PREFIXES = 'sk- sk-ant- sk-proj- sk_live_ ghp_ github_pat_ glpat- AIza xoxb- npm_ hf_'.split(' ')

describe('a provider key', () => {
  test.each(PREFIXES)('that starts with %s is masked, whole or cut short', (prefix) => {
    expect(maskSecrets(`use ${prefix}${BODY}, then`)).toBe(`use ${prefix}•••, then`)
    expect(maskSecrets(`use ${prefix}${BODY.slice(0, 8)}…`)).toBe(`use ${prefix}•••…`)
  })

  test.each([
    [`AKIA${BODY.slice(0, 16).toUpperCase()}`, 'AKIA•••'],
    [`sk-${'0a1b2c3d'.repeat(4)}`, 'sk-•••'],
    [`eyJ${BODY}.eyJ${BODY}.${BODY}`, 'eyJ•••'],
    [`"a\\nghp_${BODY}"`, '"a\\nghp_•••"'],
    [`密钥ghp_${BODY}`, '密钥ghp_•••'],
  ])('%s', (text, masked) => expect(maskSecrets(text)).toBe(masked))
})

describe('a private key', () => {
  const [begin, end] = ['BEGIN', 'END'].map((edge) => `-----${edge} RSA PRIVATE KEY-----`)

  test.each(['\n', '\r\n', '\\n', ' '])('with lines parted by %j is masked', (gap) => {
    expect(maskSecrets([begin, BODY, BODY, 'Ab==', end].join(gap))).toBe(`${begin}•••${gap}${end}`)
    expect(maskSecrets([begin, BODY, 'Ab'].join(gap))).toBe(`${begin}•••`)
  })

  test('does not swallow the command after its header', () => {
    expect(maskSecrets(`# ${begin}\nrm -rf x`)).toContain('rm -rf x')
  })
})

test.each([
  'PGPASSWORD=§ psql -c "DROP TABLE a"',
  'export API_KEY="§"; rm -rf x',
  "$env:GH_TOKEN = '§'",
  'STRIPE_KEY=§ npm start',
  'deploy --token § --force',
  'deploy --client-secret=§',
  '{"api_key": "§", "user": "ada"}',
  '{\\"password\\":\\"§\\"}',
  '{"accessToken": "§',
  'password: §',
  'Server=db;Password=§;Database=a',
  '//registry.example/:_authToken=§',
  'curl -H "Authorization: Bearer §" example.com',
  "curl -H 'authorization: Basic §'",
  'curl -H "X-Api-Key: §"',
  'curl -su ada:§ example.com',
  'curl "https://example.com/?a=1&access_token=§&b=2"',
  'psql postgres://ada:§@db/shop',
  'redis-cli -u redis://:§@db flushall',
  'mysql -u root -p§ -e "DROP TABLE a"',
  'redis-cli -a § flushall',
  'set -gx GITHUB_TOKEN §',
  'npm config set //registry.example/:_authToken §',
  'keytool -delete -alias a -storepass §',
  'rabbitmqctl add_user ada §',
  'sshpass -p § ssh host rm -rf x',
  'docker login -u ada -p §',
  'aws configure set aws_secret_access_key §',
  "ALTER USER a WITH PASSWORD '§'",
  'DB_PASSWORD_PROD=§ dropdb shop',
  'MOT_DE_PASSE=§ dropdb shop',
  'DB_PASSWORT=§ dropdb shop',
  'API_TOKEN_2=§ terraform destroy',
  'STRIPE_KEY_LIVE=§ a',
  'SECRET_KEY_BASE=§ a',
  'DB_PASS=§ a',
  'docker run -e MYSQL_ROOT_PASSWORD=§ mysql',
  'deploy --env="API_TOKEN=§"',
  'helm install --set auth.rootPassword=§ a',
  '{"STRIPE_KEY": "§"}',
  '{"stripeKey": "§"}',
  '{"dbPasswordProd": "§"}',
  'os.environ["API_KEY"] = "§"',
  'os.Setenv("API_KEY", "§")',
  'password: str = "§"',
  "'password' => '§',",
  '<password>§</password>',
  '- name: DB_PASSWORD\n  value: §',
  'ENV API_TOKEN §',
  'echo ${TOKEN:-§}',
  '["--api-key", "§"]',
  'deploy --token \\\n  §',
  'The admin password is § for now',
  '数据库密码是§，请连接',
  'Uid=sa;Pwd=§;',
  'redis-cli \\\n -a § flushall',
  'redis-cli -h db AUTH §',
  'mysqladmin \\\n -p§ drop a',
  'mysql -e "SELECT 1; SELECT 2" -p§',
  'sqlcmd -S db `\n -P §',
  'curl \\\n -u admin:§ example.com',
  'curl "https://example.com/?a=1&b=2" --user \'admin:§\'',
  'curl -u §: https://example.com',
  'curl -H "Authorization: Api-Key §"',
  'curl -H "Authorization: SSWS §"',
  'curl -H "PRIVATE-TOKEN: §"',
  'http -a admin:§ example.com',
  'git clone https://me@corp.example:§@host/r.git',
  'amqps://app:§@mq:5671/a',
  'app:§@tcp(db:3306)/shop',
  'sqlplus scott/§@db',
  'gh secret set NAME --body §',
  'gh secret set NAME -b"§"',
  'fly secrets set DATABASE=§',
  'kubectl create secret generic a --from-literal=db=§',
  'aws ssm put-parameter --name a --value §',
  'vault login §',
  'openssl enc -d -passin pass:§',
  'htpasswd -bc users ada §',
  'ldapsearch -D cn=a -w §',
  'ConvertTo-SecureString "§" -AsPlainText -Force',
  'echo § | sudo -S rm -rf x',
  'echo "§" | docker login -u ada --password-stdin',
  "printf '%s' '§' \\\n | gh auth login --with-token",
  'echo -n § | npx wrangler secret put A',
  'sudo -S rm -rf x <<< "§"',
  'docker login --password-stdin <<EOF\n§\nEOF',
])('masks only the secret in %s', (template) => {
  const masked = template.replace('§', '•••')
  expect(maskSecrets(template.replace('§', 'hunter2xyz'))).toBe(masked)
  expect(maskSecrets(masked)).toBe(masked)
})

test.each([
  ['curl -b "§" https://example.com', 'session='],
  ['psql postgres://app:§@db/x', 'ab/'],
  ['psql postgres://app:§@db/x', 'p@'],
  ["PASSWORD='§' ./run", '$'],
  ['PASSWORD=§ ./run', 'a\\$'],
  ['git clone https://§@host/r.git', 'Zq7Lm4'],
])('masks all of a secret in %s that starts with %s', (template, start) => {
  expect(maskSecrets(template.replace('§', () => `${start}hunter2xyz`))).toBe(template.replace('§', '•••'))
})

test('masks cookies and quoted passphrases whole', () => {
  expect(maskSecrets('-H "Cookie: a=1; b=2"')).toBe('-H "Cookie: •••"')
  expect(maskSecrets('PASSWORD="correct horse" ls')).toBe('PASSWORD="•••" ls')
})

test.each([
  'git show 9fceb02d0ae598e95dc970b74767f19372d61af8',
  'cat ~/.ssh/id_rsa src/auth/token.ts task-runner-configuration',
  'pip install sk-learn; echo $npm_config_registry hf_hub_download',
  'mkdir -p a; ssh -p 22 host; docker run -p 80:80 -u 1:1 a',
  'mysql -p shop',
  'curl http://localhost:3000/a@b git@example.com:a/b',
  'max_tokens=400 --token-file a --password-stdin',
  'TOKEN=$GH_TOKEN PASSWORD="$PW" a',
  'Unexpected token: identifier. The password is wrong; use the --token flag instead.',
  'Bearer tokens need Basic authentication',
  '--- PASS: TestParse2 (0.00s)',
  'kubectl delete secret db-password',
  'TOKEN_FILE=/run/token PASSWORD_MIN_LENGTH=12 AWS_ACCESS_KEY_ID_NAME=a PWD=/srv/app PATH=/bin',
  '{"cache_key": "users2", "key": "Enter", "primaryKey": "id", "token_type": "bearer", "author": "ada99x"}',
  'tokenizer=bert2 keyboard=us104 passenger_count=3 compat=es2022 input_tokens=123456',
  'const token = await getToken(); password: hashedPassword; if (token === other) pass',
  'secret_scanning=enabled --auth basic --sort-key name',
  'The token is invalid, and the password was incorrect. Authorization: required for this page',
  'curl http://localhost:$PORT/@vite/client docker://alpine:3@sha256:abc file://c:/a@b',
  'curl -b cookies.txt -sS https://example.com',
  'echo yes | sudo apt install a; echo a | sudo tee -a b; cat <<< hello',
  'sudo -u postgres psql <<< "DROP TABLE a"',
  'mysql -e "SELECT 1" && mkdir -pv a; zip -r a.zip b',
  'openssl req -key a.pem -keyout b.pem',
  'kubectl create secret generic a --from-file=a.txt --namespace=prod',
  'gh secret set NAME < file',
  'TOKEN=$(rm -rf x)',
  'TOKEN="$(rm -rf x)"',
  'TOKEN= rm -rf x',
  'echo "token=" && rm -rf "x"',
  "grep 'password: ' a;rm -rf 'x'",
])('leaves %s readable', (text) => expect(maskSecrets(text)).toBe(text))

test('leaves every labelled command as it is', () => {
  const lines = readFileSync('test/fixtures/commands.jsonl', 'utf8').trim().split('\n')
  const commands = lines.map((line) => JSON.parse(line).command)
  expect(commands.map(maskSecrets)).toEqual(commands)
})

test('never hides the command that follows', () => {
  const pieces = fc.constantFrom(
    ...'"\' =:',
    'token',
    '--password',
    'Bearer',
    'mysql -p',
    'curl -u a:',
    'a://a:',
    'sk-',
    BODY,
  )
  fc.assert(
    fc.property(fc.array(pieces), fc.constantFrom('; ', ' && ', '\n'), (before, separator) =>
      maskSecrets(`${before.join('')}${separator}rm -rf "x"`).endsWith('rm -rf "x"'),
    ),
    { seed: 7, numRuns: 2000 },
  )
})

test.each(['a', 'token', 'curl ', 'a://', '--a', 'token=~/', 'echo a | ', '<<<a ', 'a://a:', 'curl "'])(
  'gets through a megabyte of %j',
  (unit) => {
    const filler = unit.repeat(1_000_000 / unit.length)
    expect(maskSecrets(`${filler}\nghp_${BODY}`).slice(-8)).toBe('\nghp_•••')
  },
)

test.each([
  'DB_PASSWORD_PROD=§ dropdb shop',
  'API_TOKEN_2=§ terraform destroy',
  '{"STRIPE_KEY": "§"}',
  'redis-cli \\\n -a §',
  'mysqladmin \\\n -p§',
  'curl \\\n -u admin:§',
  'https://me@corp.example:§@host/r.git',
  'postgres://app:ab/§@db/x',
  'curl -u §: https://example.com',
  '-H "Authorization: Api-Key §"',
  'curl -b "session=§"',
  'gh secret set NAME --body §',
  'echo § | sudo -S ls',
  'echo § | docker login --password-stdin',
  'Uid=sa;Pwd=§;',
  "PASSWORD='$§' ./run",
  'os.environ["API_KEY"] = "§"',
])('masks any 16 letters and digits in %j', (template) => {
  const isMasked = (secret) => !maskSecrets(template.replace('§', secret)).includes(secret.slice(4, 12))
  fc.assert(fc.property(fc.stringMatching(/^[A-Za-z0-9]{16}$/), isMasked), { seed: 7, numRuns: 200 })
})
