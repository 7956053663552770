import { describe } from 'vitest'
import { destructive, harmless } from './check.ts'

describe('git', () => {
  destructive(`
    git -C a --no-pager push -uf origin main
    git push origin +main
    git push origin :old
    git push origin --delete old
    git push --mirror
    git push --force-with-lease=main:abc
    git checkout .
    git checkout HEAD~1 a
    git checkout src/app.ts
    git switch --discard-changes main
    git restore -SW a
    git restore --source HEAD~1 .
    git branch --delete --force old
    git stash drop stash@{1}
    git filter-branch --tree-filter x
    git filter-repo --path a --invert-paths
    git reflog expire --expire=now --all
  `)
  harmless(`
    git push -n -f
    git push --force --dry-run
    git push -o force origin main:main
    git push --follow-tags
    git clean -fn
    git clean -ef
    git checkout release/1.2
    git checkout -b fix origin/main
    git checkout main --
    git checkout --theirs -- a.ts
    git restore -S a
    git reset --soft HEAD~1
    git reset -- --hard
    git branch -d merged
    git stash push -m drop
    git worktree remove a
    git rm -r --cached a
    git commit --amend
    git rebase main
    git checkout $(echo "a b" | grep -o a)
    git filter-repo --analyze
    git log --grep 'reset --hard'
    git config alias.undo 'reset --hard'
  `)
})

describe('databases', () => {
  destructive(String.raw`
    psql -Atc 'select 1; drop schema a cascade'
    psql --command='ALTER TABLE a DROP COLUMN b'
    psql -c "DELETE FROM a -- WHERE id = 1"
    psql -c 'DELETE FROM "where"'
    psql -c 'DELETE FROM a WHERE 1=1'
    psql <<SQL⏎\c shop⏎/* tidy */ TRUNCATE a;⏎SQL
    echo 'DROP DATABASE a' | mysql -uroot -psecret
    mysql -u root -psecrete -e 'DROP TABLE ´a´'
    mysqladmin -u root -p drop shop
    sqlite3 -header a.db 'DELETE FROM a'
    sqlcmd -S db -Q 'DROP TABLE a'
    redis-cli -h db -n 2 flushdb async
    echo FLUSHALL | redis-cli
    psql -c 'BEGIN; DELETE FROM a; COMMIT;'
    psql -c 'DO $$ BEGIN DROP TABLE a; END $$'
    mongosh shop --eval 'db.dropDatabase()'
    mongosh --eval 'db.a.deleteMany({})'
  `)
  harmless(String.raw`
    psql -c 'DELETE FROM a WHERE id = 1'
    psql <<SQL⏎DELETE FROM a⏎WHERE id = 1;⏎-- DROP TABLE a;⏎/* x;⏎DROP TABLE a; */⏎SQL
    psql -c "SELECT 'a; DROP TABLE a'"
    psql -c "INSERT INTO a VALUES ('it''s;⏎DROP TABLE a')"
    psql -c 'EXPLAIN DELETE FROM a'
    psql -c 'ALTER TABLE a ALTER b DROP NOT NULL'
    psql -c 'GRANT DELETE, TRUNCATE ON a TO b'
    psql -c 'CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE)'
    psql <<'SQL'⏎CREATE FUNCTION f() RETURNS void AS $$ SELECT 1; DELETE FROM a; $$ LANGUAGE sql;⏎SQL
    mysql -e 'SELECT TRUNCATE(1.5, 0)'
    sqlite3 :memory: 'DROP TABLE a'
    sqlite3 /tmp/a.db 'DROP TABLE a'
    redis-cli SET flushall 1
    psql -c "SELECT E'a\'; DROP TABLE a'"
    psql -c 'SELECT $$a; DROP TABLE a$$'
    psql -c "DELETE FROM a $CONDITION"
    psql -c 'BEGIN; DELETE FROM a; ROLLBACK;'
    psql <<SQL⏎COPY a FROM stdin;⏎drop table a⏎SQL
    redis-cli -a flushall ping
    mongosh --eval 'db.a.deleteMany({ old: true })'
    mongosh --eval 'print("db.dropDatabase()")'
  `)
})

describe('containers and clouds', () => {
  destructive(`
    docker --context prod rm -f web
    docker image prune -a
    docker compose -f a.yml down -v
    podman rmi a
    kubectl -n prod --context=a delete ns a
    kubectl delete -f a.yml --dry-run=none
    helm uninstall a
    terraform -chdir=infra apply -destroy
    terraform apply -replace=aws_db_instance.main
    pulumi destroy -y
    aws --profile a ec2 terminate-instances --instance-ids i-1
    gcloud compute instances delete a
    gsutil -m rm -r gs://a
    az group delete -n a
    gh release delete v1
    gh api -X DELETE repos/a/b
    glab repo delete a/b
  `)
  harmless(`
    docker run --rm alpine true
    docker logs rm
    docker compose down
    docker rm --help
    kubectl auth can-i delete pods
    kubectl -n delete get pods
    kubectl delete pod a --dry-run=client
    helm uninstall a --dry-run
    terraform plan -destroy
    terraform plan -replace=aws_db_instance.main
    terraform destroy -help
    aws s3 rm s3://a --recursive --dryrun
    aws ec2 terminate-instances help
    aws s3 ls s3://a/delete-me
    gcloud compute instances describe delete
    az group show -n delete
    gcloud run jobs execute purge
    gh pr create --title 'repo delete'
    gh api repos/a/b
  `)
})
