import { byName, type Rule } from '../call.ts'
import { subcommandRules } from './subcommands.ts'

/** A project's own task is not opened, but a name such as `db:reset` says what it does. */
const WIPING_TASK =
  'db:reset|db:drop|db:wipe|db:nuke|db:fresh|db-reset|db-drop|db-wipe|db_reset|db_drop|reset-db|drop-db|wipe-db|reset_db|drop_db|resetdb|dropdb|reset:db|db:migrate:reset|migrate:reset|migrate:fresh|prisma:reset'

/**
 * The resets, wipes and forced pushes of ORMs, migration tools and web frameworks.
 * Undoing one migration is everyday work, so only undoing all of them counts.
 */
export const FRAMEWORK_RULES = byName<Rule>(
  subcommandRules({
    prisma: ['migrate reset', 'db push --force-reset|--accept-data-loss'],
    'drizzle-kit': ['push|push:* --force'],
    'typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm': ['schema:drop'],
    'sequelize sequelize-cli': ['db:drop|db:migrate:undo:all|db:seed:undo:all'],
    knex: ['migrate:rollback --all'],
    'mikro-orm mikro-orm-esm': ['schema:drop|schema:fresh --run|-r', 'migration:fresh'],
    'db-migrate': ['reset|db:drop'],
    ace: ['migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate'],
    payload: ['migrate:fresh|migrate:reset|migrate:refresh'],
    'redwood rw blitz': ['prisma migrate reset'],
    'meteor wasp encore': ['reset', 'db reset'],
    convex: ['import --replace|--replace-all'],
    'rails rake hanami': [
      '+ db:drop|db:drop:*|db:reset|db:reset:*|db:purge|db:purge:*|db:truncate_all|db:seed:replant !-T|-D|-n',
      '+ db:schema:load|db:schema:load:*|db:structure:load|db:migrate:reset !-T|-D|-n',
      'db:migrate VERSION=0',
      'db drop',
    ],
    'manage.py django-admin django': ['flush|reset_db|reset_schema', 'migrate * zero !--fake|--plan'],
    alembic: ['downgrade base !--sql'],
    flask: ['db downgrade base !--sql'],
    artisan: [
      'migrate:fresh|migrate:refresh|migrate:reset|db:wipe !--pretend',
      'queue:clear|queue:flush|horizon:clear',
    ],
    console: [
      'doctrine:database:drop|d:d:d|doctrine:schema:drop|d:s:d --force|-f',
      'doctrine:schema:update|d:s:u --force|-f',
      'doctrine:fixtures:load|d:f:l !--append',
    ],
    wp: ['db reset|drop|clean', 'site empty|delete'],
    drush: ['sql:drop|sql-drop|site:install|site-install|si'],
    mix: [
      'ecto.reset|ecto.drop|ash.reset|ash_postgres.drop',
      'do + ecto.reset*|ecto.drop*',
      'ecto.rollback --all',
    ],
    dotnet: ['ef database drop', 'ef database update 0'],
    'dotnet-ef': ['database drop', 'database update 0'],
    flyway: ['clean'],
    liquibase: ['drop-all|dropAll'],
    'mvn mvnw': ['+ flyway:clean|liquibase:dropAll'],
    'gradle gradlew': ['+ flywayClean|*:flywayClean|dropAll|liquibaseDropAll'],
    'diesel sqlx': ['database|db reset|drop', 'migration revert|redo --all|-a'],
    cargo: ['sqlx database|db reset|drop', 'loco db reset|truncate'],
    'sea-orm-cli': ['migrate fresh|refresh|reset'],
    migrate: ['drop', 'down -all|--all'],
    goose: ['reset', '* * reset', 'down-to 0', '* * down-to 0'],
    dbmate: ['drop'],
    'graphile-migrate': ['reset'],
    hasura: ['migrate apply --down=all', 'metadata clear'],
    'npm pnpm yarn bun composer': [
      WIPING_TASK,
      `run|run-script ${WIPING_TASK}`,
      '+ db:push|db:sync --force|--force-reset|--accept-data-loss',
      'unpublish',
    ],
    'make just task': [`+ ${WIPING_TASK} !-n`],
  }),
)
