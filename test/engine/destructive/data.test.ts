import { describe } from 'vitest'
import { destructive, harmless } from './check.ts'

describe('ORMs and frameworks', () => {
  destructive(`
    yarn prisma db push --accept-data-loss
    pnpm --filter api drizzle-kit push --force
    yarn workspace api prisma migrate reset
    bunx --bun prisma migrate reset -f
    npx dotenv -e .env.test -- prisma migrate reset
    npx typeorm -d src/source.ts schema:drop
    npm run typeorm -- schema:drop
    npx sequelize-cli db:migrate:undo:all
    npx knex migrate:rollback --all
    npx mikro-orm schema:fresh --run
    node ace migration:fresh
    ./vendor/bin/sail artisan migrate:fresh --seed
    php artisan db:wipe --force
    php bin/console doctrine:database:drop --force
    symfony console doctrine:fixtures:load -n
    wp db reset --yes
    ./manage.py migrate shop zero
    uv run python src/manage.py reset_db
    uv run manage.py flush
    python -m alembic -c alembic.ini downgrade base
    bundle exec rake db:drop db:create
    bin/rails db:environment:set db:drop
    rails db:migrate VERSION=0
    heroku run -a shop rails db:schema:load
    railway run npx prisma migrate reset
    MIX_ENV=prod mix ecto.drop
    dotnet ef database drop --force
    dotnet ef database update 0
    flyway -url=jdbc:postgresql://db/shop clean
    ./mvnw compile flyway:clean
    liquibase drop-all
    diesel database reset
    sqlx database drop -y
    migrate -path db -database "$URL" drop -f
    goose -dir db postgres "$URL" reset
    atlas schema clean -u "$URL"
    npm run db:reset
    npm run db:push -- --force
    npx ts-node ./node_modules/typeorm/cli.js schema:drop
    make db-reset
  `)
  harmless(`
    npx prisma db push
    npx prisma migrate deploy
    npx prisma migrate reset --help
    npx prisma migrate dev --name reset
    npx drizzle-kit push
    npx drizzle-kit generate --name drop
    npx knex migrate:rollback
    npx mikro-orm schema:drop --dump
    php artisan migrate --force
    php artisan migrate:reset --pretend
    php artisan help migrate:fresh
    php artisan cache:clear
    php bin/console doctrine:schema:update --dump-sql
    php bin/console doctrine:fixtures:load --append
    python manage.py migrate shop zero --plan
    python manage.py test flush
    python tool.py flush
    python -m pytest -k flush
    alembic downgrade -1
    rails db:schema:dump
    rails db:test:prepare
    rake -T db:drop
    rails g task db:reset
    mix ecto.migrate
    dotnet ef database update
    mvn clean install
    ./gradlew clean build
    flyway info
    make clean
    make -n db-reset
    npm run db:migrate
    pnpm format
    pnpm add rimraf
  `)
})

describe('SQL that changes every row', () => {
  destructive(`
    mysql -e 'UPDATE users SET admin = 1'
    psql -c 'UPDATE a SET b = (SELECT max(b) FROM c WHERE c.id = 1)'
    psql -c 'UPDATE a SET b = 1 WHERE true RETURNING id'
    psql -c 'ALTER TABLE a DROP b'
    psql -c 'DROP TYPE mood CASCADE'
    psql -c 'CREATE TEMP TABLE t (a int); DROP TABLE t, users'
    heroku pg:psql -a shop -c 'TRUNCATE a'
    turso db shell shop 'DELETE FROM a'
    bq query --use_legacy_sql=false 'DELETE FROM a.b WHERE true'
    echo 'DROP TABLE a' | npx prisma db execute --stdin
    snow sql -q 'DROP DATABASE a'
    sqlite3 a.db 'CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; END; DROP TABLE a'
    wp db query 'TRUNCATE wp_posts'
    cypher-shell -u neo4j 'MATCH (n) DETACH DELETE n'
    redis-cli --scan --pattern 'user:*' | xargs redis-cli del
    mongosh --eval 'db.a.updateMany({}, { $set: { b: 1 } })'
    python manage.py shell -c 'User.objects.all().delete()'
    rails runner 'Order.delete_all'
    rails runner 'ActiveRecord::Base.connection.execute("TRUNCATE a")'
    php artisan tinker --execute='User::truncate();'
    python -c 'from app import db; db.drop_all()'
    python -c "from sqlalchemy import text; c.execute(text('DELETE FROM a'))"
    python -c "import psycopg2; c.execute(f'TRUNCATE {table}')"
    python -c 'MongoClient().shop.users.drop()'
    python -c 'import redis; redis.Redis().flushall()'
    node -e 'sequelize.sync({ force: true })'
    node -e 'prisma.$executeRawUnsafe("TRUNCATE a CASCADE")'
    node -e 'await prisma.$executeRaw´DELETE FROM a´'
    bun -e 'await db.delete(users)'
    node -e "require('better-sqlite3')('a.db').prepare('UPDATE a SET b = 0').run()"
  `)
  harmless(`
    psql -c 'UPDATE a SET b = 1 WHERE id IN (SELECT id FROM c)'
    psql -c 'SELECT * FROM a FOR UPDATE'
    psql -c 'INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 1'
    psql -c 'WITH c AS (SELECT 1) INSERT INTO a SELECT * FROM c ON CONFLICT (id) DO UPDATE SET b = 1'
    psql -c 'ALTER TABLE a ADD COLUMN "b" int; UPDATE a SET "b" = 0'
    psql -c 'ALTER TABLE a DROP CONSTRAINT b, ALTER c DROP DEFAULT'
    psql -c 'DROP POLICY IF EXISTS p ON a; DROP INDEX i; DROP TRIGGER t ON a'
    psql -c "UPDATE a SET b = 1 $CONDITION"
    pg_restore --clean -f out.sql a.dump
    pg_dump --clean shop
    sqlite3 a.db 'CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; UPDATE c SET n = n + 1; END;'
    npx wrangler d1 execute shop --command 'SELECT 1'
    bq query --dry_run 'DELETE FROM a.b WHERE true'
    redis-cli del a
    python manage.py shell -c 'User.objects.filter(id=1).delete()'
    rails runner 'Order.where(id: 1).delete_all'
    node -e 'prisma.a.deleteMany({ where: { id: 1 } })'
    node -e 'prisma.a.updateMany({ data: { b: 1 }, where: { id: 1 } })'
    node -e 'console.log("prisma.a.deleteMany()")'
    bun -e 'await db.delete(users).where(eq(users.id, 1))'
    python -c "df.drop(columns=['a']); f.truncate()"
  `)
})

describe('hosting, queues and secret stores', () => {
  destructive(`
    fly apps destroy shop
    heroku addons:destroy heroku-postgresql -a shop
    vercel env rm DATABASE_URL production
    netlify sites:delete abc
    railway volume delete
    neonctl projects delete p1
    pscale database delete shop --force
    turso db destroy shop
    atlas clusters delete shop
    supabase stop --no-backup
    wrangler kv namespace delete --binding A
    doctl databases delete abc
    az rest --method delete --url https://management.example/a
    az storage blob delete-batch -s uploads
    gcloud --quiet sql instances delete shop
    gcloud secrets versions destroy 1 --secret a
    aws sqs purge-queue --queue-url a
    aws --no-cli-pager secretsmanager delete-secret --secret-id a
    mc rb --force minio/uploads
    rabbitmqctl -p shop purge_queue jobs
    rpk topic delete orders
    nats stream purge ORDERS -f
    celery -A shop purge -f
    vault kv metadata delete secret/shop
    vault secrets disable kv
    op item delete shop
    doppler secrets delete KEY
    etcdctl del --prefix /
    argocd app delete shop
    restic -r /backup forget --keep-last 1 --prune
    npm unpublish shop@1.0.0
  `)
  harmless(`
    fly apps list
    fly volumes destroy -h
    heroku pg:backups:capture
    vercel env ls
    vercel deploy --force
    supabase stop
    wrangler kv key get delete
    turso db show destroy
    aws sqs delete-message --receipt-handle a
    aws s3api list-objects --prefix delete-me
    aws s3 cp delete-me.txt s3://a
    az extension remove -n a
    az cdn endpoint purge -g a
    gcloud config configurations delete a
    kafka-topics.sh --describe --topic delete
    kafka-consumer-groups.sh --reset-offsets --to-earliest --group a
    rabbitmqctl list_queues
    vault kv get secret/delete
    vault kv undelete -versions=1 secret/a
    op item get delete
    restic forget --keep-last 1 --dry-run
    docker builder prune -f
  `)
})

describe('HTTP', () => {
  destructive(`
    curl -sXDELETE localhost:9200/bookings
    curl --request delete -H "Authorization: a" --url https://api.example/v1/projects/12
    curl -X POST search.example/a/_delete_by_query -d '{}'
    curl -d 'DROP TABLE a' http://db:8123/
    curl https://api.example/graphql -d '{"query":"mutation { volumeDelete(id: 1) }"}'
    wget --method=DELETE https://api.example/a
    http -a a:b DELETE api.example/a
    gh api --method DELETE repos/a/b/environments/production
    python -c "import requests; requests.delete('https://api.example/a')"
    node -e "fetch('https://api.example/a', { method: 'DELETE' })"
    pwsh -c 'Invoke-RestMethod -Method Delete -Uri https://api.example/a'
  `)
  harmless(`
    curl -X POST -d 'action=DELETE' https://api.example/a
    curl -X OPTIONS -H 'Access-Control-Request-Method: DELETE' https://api.example/a
    curl -X DELETE -H 'Accept: */*' http://localhost:3000/api/todos/1
    curl -X DELETE search.example/_search/scroll
    gh api -X DELETE repos/a/b/issues/1/labels/bug
    http --offline DELETE api.example/a
    node -e "fetch('https://api.example/a', { method: 'POST' })"
  `)
})

describe('wildcards outside the project, and configuration', () => {
  destructive(`
    rm ../other/*.csv
    cd ~/Documents && rm *.pdf
    rm "$HOME"/Downloads/*
    sudo rm /var/lib/shop/*.db
    pwsh -c 'Remove-Item D:/Photos/*.jpg'
    rm ~/.ssh/id_ed25519
    rm -f /home/ada/.zshrc
    rm ~/.config/gh/hosts.yml
    rm .env
    : > .env
    echo '{}' > ~/.claude.json
    rm prisma/dev.db
    > ~/.bashrc
    echo 'export A=1' > "$HOME/.zshrc"
    echo a | sudo tee /etc/hosts
    truncate -s 0 ~/.gitconfig
    cp /dev/null ~/.aws/credentials
    crontab -r
    defaults delete com.apple.dock
  `)
  harmless(`
    rm *.log
    rm ~/shop/logs/*.log
    rm /tmp/a/*.log
    rm "$OUT"/*.log
    rm ~/Downloads/a.zip
    rm ~/.local/bin/tool ~/.zcompdump .env.example
    echo 'export A=1' >> ~/.zshrc
    echo a | sudo tee -a /etc/hosts
    cat ~/.bashrc > backup
    cp ~/.zshrc ~/.zshrc.bak
    cp .env.example .env
    echo a > ~/.config/tool/config.toml
    truncate -s 0 app.log
    rm -f test.db
    echo A=1 > .env
    crontab -l
    defaults delete com.apple.dock autohide
  `)
})

describe('what only a tool fills', () => {
  harmless(String.raw`
    rm -rf node_modules package-lock.json && npm install
    rm -rf packages/*/node_modules .turbo .next/cache node_modules/.vite
    rm -rf "$APP/node_modules" .venv *.egg-info coverage
    rm -rf ~/.cache/pip ~/Library/Developer/Xcode/DerivedData/*
    rm -f **/*.pyc
    npx rimraf node_modules
    git clean -fdX node_modules
    find . -type d -empty -delete
    cd node_modules && rm -rf left-pad
    find . -type d -name __pycache__ -prune -exec rm -rf {} +
    find . \( -name '*.pyc' -o -name __pycache__ \) -delete
    find . -path ./.git -prune -o -name node_modules -print0 | xargs -0 rm -rf
    pwsh -c 'Get-ChildItem -Recurse -Directory -Filter __pycache__ | Remove-Item -Recurse -Force'
    cmd /c rd /s /q node_modules
  `)
  destructive(`
    rm -rf node_modules dist
    rm -rf build
    rm -rf target
    rm -rf node_modules/../src
    rm -rf node_modules_notes
    rm -rf src/coverage
    rm -rf ~/.gradle
    find . -name '*.pyc' -o -name '*.py' -delete
    find . -not -path '*/node_modules/*' -delete
    find . -name node_modules -prune -o -type f -delete
  `)
  destructive('rm -rf src', { workspace: '/home/ada/.cache/checkouts/shop' })
})
