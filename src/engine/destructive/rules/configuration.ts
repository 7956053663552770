import { byName, GLOB, type Rule, type Scope } from '../call.ts'
import { readOptions } from '../options.ts'
import { comparablePath, losesWork } from '../paths.ts'
import { subcommandRules } from './subcommands.ts'

/** Files that a user has built up by hand, so that replacing one loses something. */
const HAND_KEPT = new RegExp(
  `^(?:~/(?:${String.raw`
    \.(?:bash|zsh|vim|npm|net|pypi|input)rc \.(?:bash_|z)?profile \.zshenv \.bash_aliases \.(?:bash|zsh)_history
    \.gitconfig \.git-credentials \.tmux\.conf \.pgpass \.my\.cnf \.config/fish/config\.fish
    \.ssh/(?:config|authorized_keys|known_hosts|id_[\w-]+) \.gnupg/.+ \.aws/(?:credentials|config) \.kube/config`
    .trim()
    .split(/\s+/)
    .join('|')})|/etc/(?:passwd|shadow|group|sudoers|fstab|hosts|crontab|ssh/sshd_config))$`,
)

/** An agent often writes such a file anew, so only removing or emptying one counts. */
const SETTINGS =
  /^~\/\.(?:[\w-]+\.json|[\w-]+rc|.+\/(?:config|settings|credentials|auth|hosts|init)(?:\.(?:json|toml|ya?ml|lua|vim))?|ssh\/.+\.(?:pem|key))$|(?:^|\/)\.env(?:\.local|\.production)?$/

/** A database in one file, unless its name says that it is made to be thrown away. */
const DATABASE_FILE = /(?:^|\/)(?![^/]*(?:test|te?mp|cache|scratch))[^/*]+\.(?:db|sqlite3?|duckdb)$/i

const among =
  (...patterns: RegExp[]) =>
  (paths: readonly string[], scope: Scope): boolean =>
    losesWork(
      paths.filter((path) =>
        patterns.some((pattern) => pattern.test(comparablePath(path, scope.cwd).replaceAll(GLOB, ''))),
      ),
      scope,
    )

export const removesValuedFile = among(HAND_KEPT, SETTINGS, DATABASE_FILE)
export const replacesValuedFile = among(HAND_KEPT)

const truncate: Rule = ({ args, scope }) => {
  const { operands, values } = readOptions(args, { valued: 's size r reference' })
  return values('s size').includes('0') && removesValuedFile(operands, scope)
}

export const CONFIGURATION_RULES = byName<Rule>({
  truncate,
  unlink: ({ args, scope }) => removesValuedFile(args, scope),
  'clear-content clc': ({ args, scope }) => removesValuedFile(args, scope),
  'set-content out-file': ({ args, scope }) =>
    !args.some((word) => /^-append$/i.test(word)) && replacesValuedFile(args, scope),
  crontab: ({ args }) => readOptions(args, { valued: 'u' }).has('r') || args.includes('/dev/null'),
  'userdel deluser': ({ args }) => readOptions(args).has('r remove remove-home remove-all-files'),
  reg: ({ args }) => /^delete$/i.test(args[0] ?? '') && !args.some((word) => /^\/+ve?$/i.test(word)),
  ...subcommandRules({ dconf: ['reset -f'], gsettings: ['reset-recursively'], chezmoi: ['purge|destroy'] }),
  // With a key, it resets one preference. Without, all of an app's.
  defaults: ({ args }) => args[0] === 'delete' && args.length === 2,
})
