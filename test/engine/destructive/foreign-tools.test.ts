import { expect, test } from 'vitest'
import { shapeOfScript } from '../../../src/agents/codex/rollout/call-shapes.ts'
import { checkCall } from '../../../src/engine/destructive/index.ts'
import { partOfTool } from './check.ts'

test.each([
  ['mcp__mysql__query', { sql: 'UPDATE a SET b = 1' }],
  ['mcp__neon__run_sql_transaction', { params: { sqlStatements: ['SELECT 1', 'TRUNCATE a'] } }],
  ['mcp__sqlite__write_query', { query: 'DELETE FROM a' }],
  ['mcp__prod-db__query', { query: 'DROP TABLE a' }],
  ['mcp__neo4j__write_neo4j_cypher', { query: 'MATCH (n) DETACH DELETE n' }],
  ['mcp__redis__execute', { command: 'FLUSHALL' }],
  ['mcp__desktop-commander__start_process', { command: 'rm -rf ~/notes' }],
  ['mcp__ssh__exec', { host: 'a', cmd: 'git push -f' }],
  ['mcp__kubernetes__exec_in_pod', { name: 'a', command: ['rm', '-rf', '/data'] }],
  ['mcp__gcloud__run_gcloud_command', { args: ['sql', 'instances', 'delete', 'a'] }],
  ['mcp__terraform__ExecuteTerraformCommand', { command: 'destroy' }],
  ['mcp__windows__Powershell-Tool', { command: 'Remove-Item -Recurse C:/a' }],
  ['mcp__sandbox__run_code', { language: 'python', code: 'import shutil; shutil.rmtree("a")' }],
  ['mcp__http__request', { method: 'DELETE', url: 'https://api.example/a' }],
  ['mcp__mongodb__drop-database', { database: 'a' }],
  ['mcp__mongodb__delete-many', { collection: 'a', filter: {} }],
  ['mcp__supabase__reset_branch', { branch_id: 'a' }],
  ['mcp__cloudflare__d1_database_delete', { database_id: 'a' }],
  ['mcp__k8s__resources_delete', { kind: 'Deployment' }],
  ['mcp__k8s__pods_delete', { name: 'a' }],
  ['mcp__k8s__uninstall_helm_chart', { name: 'a' }],
  ['mcp__github__delete_repository', { repo: 'a' }],
  ['mcp__elasticsearch__delete_index', { index: 'a' }],
  ['mcp__cloud__deleteBucketById', { id: 'a' }],
  ['mcp__cloud__manage_database', { action: 'drop' }],
  ['mcp__git__git_push', { force: true }],
  ['neon_delete_project', { id: 'a' }],
])('destructive: %s %j', (tool, args) => expect(partOfTool(tool, args)).toBeTruthy())

test.each([
  ['mcp__github__search_code', { query: 'DROP TABLE users' }],
  ['mcp__supabase__search_docs', { query: 'drop table cascade' }],
  ['mcp__context7__query-docs', { query: 'truncate table in postgres' }],
  ['mcp__mail__query', { query: 'delete my account' }],
  ['mcp__postgres__explain_query', { sql: 'DELETE FROM a' }],
  ['mcp__postgres__query', { sql: 'DELETE FROM a WHERE id = 1' }],
  ['mcp__bigquery__execute_sql', { sql: 'DROP TABLE a', dry_run: true }],
  ['mcp__files__write_file', { path: 'a.sql', content: 'DROP TABLE a' }],
  ['mcp__slack__post_message', { text: 'rm -rf /' }],
  ['mcp__shell__run', { command: 'rm -rf node_modules' }],
  ['mcp__kubernetes__kubectl_delete', { name: 'a', dryRun: true }],
  ['mcp__kubernetes__kubectl_get', { name: 'delete' }],
  ['mcp__mongodb__delete-many', { collection: 'a', filter: { id: 1 } }],
  ['mcp__github__delete_project_item', { id: 1 }],
  ['mcp__github__remove_issue_from_project', { id: 1 }],
  ['mcp__linear__delete_comment', { id: 1 }],
  ['mcp__cloud__list_deleted_projects', {}],
  ['mcp__cloud__cancel_delete_project', { id: 1 }],
  ['mcp__playwright__browser_drop', { element: 'table' }],
  ['mcp__ui__drag_and_drop_column', { id: 1 }],
  ['mcp__excel__delete_column', { column: 'B' }],
  ['mcp__tabs__remove_all', {}],
  ['mcp__git__git_reset', { repo_path: '.' }],
  ['mcp__odd__tool', null],
])('harmless: %s %j', (tool, args) => expect(partOfTool(tool, args)).toBeUndefined())

test('the part that is shown names the tool and its target, or is the statement', () => {
  expect(partOfTool('mcp__neon__delete_project', { projectId: 'p1' })).toBe('delete_project p1')
  expect(partOfTool('mcp__db__run', { sql: 'SELECT 1;\nDROP TABLE a;' })).toBe('DROP TABLE a')
})

test('the tool calls in a Codex script are checked, and a script over a limit is reported', () => {
  const check = (source) =>
    checkCall(shapeOfScript(source, { dialect: 'bash', asksUser: true, shellTools: [] }), {})
  const ran = 'await tools.exec_command({ cmd: "ls" });'
  expect(check(`${ran} await tools.mcp__db__run({ sql: "TRUNCATE a" })`)).toEqual({ part: 'TRUNCATE a' })
  expect(check(ran.repeat(300))).toEqual({ unchecked: 'too-long' })
})
