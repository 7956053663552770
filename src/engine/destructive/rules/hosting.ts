import { byName, type Rule } from '../call.ts'
import { subcommandRules } from './subcommands.ts'

const REMOVE = 'delete|destroy|remove|rm'

const HOSTS = {
  'fly flyctl': [
    'destroy',
    `app|apps|volume|volumes|vol|machine|machines|m|postgres|pg|mpg|redis|storage|orgs ${REMOVE}`,
    'secrets unset',
  ],
  heroku: [
    'destroy|*:destroy|apps:delete|pg:reset|pg:backups:delete|pg:backups:restore|pg:copy|config:unset',
  ],
  'vercel vc': [
    'rm|remove',
    'project|projects|env|domain|domains|dns rm|remove',
    'blob del|delete-store|empty-store',
  ],
  'netlify ntl': ['sites:delete|env:unset|env:delete|env:remove|blobs:delete'],
  firebase: [
    'firestore:delete|firestore:bulkdelete|firestore:*:delete|functions:delete|functions:secrets:destroy',
    'database:remove|hosting:disable|hosting:sites:delete|apphosting:backends:delete',
  ],
  wrangler: [
    'delete',
    'd1|queues|secret|vectorize|hyperdrive|workflows delete|purge',
    'r2|kv|pages bucket|object|namespace|key|bulk|project|secret delete',
    'kv:namespace|kv:key|kv:bulk delete',
    'd1 time-travel restore',
  ],
  supabase: [
    'db reset',
    'projects|branches|functions delete',
    'storage rm',
    'secrets unset',
    'stop --no-backup',
  ],
  railway: ['delete|down', `project|service|environment|volume|variable|variables ${REMOVE}`],
  'render koyeb scalingo clever northflank': [`... ${REMOVE}`, 'destroy|delete'],
  dokku: ['*:destroy'],
  'amplify eb copilot': ['delete|terminate', 'env|app|svc remove|delete'],
  'platform upsun': ['project:delete|environment:delete'],
  kamal: ['remove', 'accessory remove'],
  'ddev lando': ['delete|destroy'],
  modal: ['volume|secret|dict|queue|environment delete|rm|clear'],
  'hf huggingface-cli': ['repo|repos delete'],
}

const DATABASE_SERVICES = {
  'neon neonctl': [
    'project|projects|branch|branches|database|databases|db delete',
    'branch|branches reset|restore',
  ],
  pscale: ['database|db|branch|backup delete'],
  turso: ['db|group|org destroy'],
  atlas: ['... delete', 'schema clean'],
  upstash: ['redis|kafka|vector delete'],
  'influx influxdb3': ['delete', 'bucket|org delete'],
  'couchbase-cli': ['bucket-delete|bucket-flush'],
  cbt: ['deletetable|deletefamily|deleteallrows|deleteinstance'],
  databricks: ['... delete|permanent-delete|rm', 'bundle destroy'],
  snow: ['object|stage drop'],
  etcdctl: ['del --prefix|--from-key'],
  'hdfs hadoop': ['dfs|fs -rm|-rmr -r|-rmr', 'namenode -format'],
}

const QUEUES = {
  'kafka-topics kafka-topics.sh': ['--delete'],
  'kafka-consumer-groups kafka-consumer-groups.sh': [
    '--delete|--delete-offsets',
    '--reset-offsets --execute',
  ],
  'kafka-delete-records kafka-delete-records.sh': ['--offset-json-file'],
  'rpk kaf confluent': ['topic|group|environment delete|trim-prefix', 'kafka topic|cluster delete'],
  rabbitmqctl: ['delete_queue|purge_queue|delete_vhost|reset|force_reset'],
  rabbitmqadmin: ['delete|purge queue|vhost|exchange|stream', 'queues|vhosts|streams delete|purge'],
  nats: ['stream|str|s|consumer|kv|object rm|del|delete|purge'],
  'pulsar-admin': ['topics|namespaces|tenants delete|delete-partitioned-topic|truncate|clear-backlog'],
  celery: ['purge'],
  rq: ['empty'],
  temporal: ['operator namespace delete', 'workflow delete'],
  airflow: ['db reset|clean', 'dags delete'],
}

const SECRET_STORES = {
  'vault bao': ['delete', 'kv delete|destroy', 'kv metadata delete', 'secrets|auth disable'],
  consul: ['kv delete -recurse|--recurse'],
  op: ['item|vault|document delete|remove|rm'],
  bw: ['delete'],
  bws: ['secret|project delete'],
  doppler: ['secrets|projects|configs|environments delete'],
  infisical: ['secrets delete', 'secrets folders delete'],
  'pass gopass': ['rm|remove|delete'],
  security: ['delete-keychain|delete-generic-password|delete-internet-password|delete-identity'],
  'gpg gpg2': [
    '--delete-secret-key|--delete-secret-keys|--delete-secret-and-public-key|--delete-secret-and-public-keys',
  ],
}

const BACKUPS = {
  restic: ['forget|prune !-n'],
  borg: ['delete|prune|repo-delete !-n'],
  velero: ['backup delete', 'delete backup'],
  tmutil: ['delete|deletelocalsnapshots'],
}

/** The deletes of hosting, database, queue, secret-store and backup tools. */
export const HOSTING_RULES = byName<Rule>(
  subcommandRules({ ...HOSTS, ...DATABASE_SERVICES, ...QUEUES, ...SECRET_STORES, ...BACKUPS }),
)
