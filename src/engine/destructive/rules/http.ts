import { byName, type Rule } from '../call.ts'
import { readOptions } from '../options.ts'
import { readParameters } from '../parameters.ts'
import { destructiveSql } from './sql.ts'

/** These requests only undo something small, or close something. */
const HOLDS_NO_DATA =
  /\/(?:labels|comments|starred|reactions|subscriptions?|assignees|requested_reviewers|following|caches?|sessions?|logout|locks?|scroll|_pit)(?:[/?]|$)/i
const THIS_MACHINE = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|(?=:))(?:[:/]|$)/i
const ONE_RECORD = /[^/]\/[^/]+\/(?:\d+|[\da-f-]{20,}|\$[^/]+)\/?(?:\?.*)?$/i

/** Whether a `DELETE` could lose data. Deleting one record on this machine is how an agent tries out the API that it writes. */
export const deletesAtAddress = (address: string): boolean =>
  !HOLDS_NO_DATA.test(address) && !(THIS_MACHINE.test(address) && ONE_RECORD.test(address.slice(0, 500)))

function requestDeletes(methods: readonly string[], addresses: readonly string[]): boolean {
  if (addresses.some((address) => /\/_delete_by_query(?:\?|$)/.test(address))) return true
  return /^delete$/i.test(methods.at(-1) ?? '') && addresses.some(deletesAtAddress)
}

const CURL_VALUED =
  'X request url H header d data data-raw data-binary data-urlencode json F form u user o output w write-out b cookie c cookie-jar A user-agent e referer m max-time connect-timeout retry x proxy E cert key cacert D dump-header K config resolve unix-socket'

const TAKES_SQL = /clickhouse|:8123\b|\/sql\b/
const DELETING_MUTATION =
  /\bmutation\b[^{]{0,200}\{\s{0,20}(?:(?:volume|project|database|service|environment)Delete|delete(?:Volume|Project|Database|Repository))\s?\(/

const curl: Rule = ({ args }) => {
  const { operands, values } = readOptions(args, { valued: CURL_VALUED })
  const addresses = [...operands, ...values('url')]
  const body = values('d data data-raw data-binary json').join('&')
  if (addresses.some((address) => TAKES_SQL.test(address)) && destructiveSql(body)) return true
  return DELETING_MUTATION.test(body) || requestDeletes(values('X request'), addresses)
}

const wget: Rule = ({ args }) => {
  const { operands, values } = readOptions(args, { valued: 'method header O o user password body-data' })
  return requestDeletes(values('method'), operands)
}

const httpie: Rule = ({ args }) => {
  const { operands, has } = readOptions(args, {
    valued: 'a auth A auth-type session o output p print verify',
  })
  return !has('offline') && requestDeletes(operands.slice(0, 1), operands.slice(1, 2))
}

const webCmdlet: Rule = ({ args }) => {
  const { values, positional } = readParameters(args, 'method uri headers body contenttype credential')
  return requestDeletes(values('method'), [...values('uri'), ...positional.slice(0, 1)])
}

export const HTTP_RULES = byName<Rule>({
  'curl curlie': curl,
  wget,
  'http https xh xhs': httpie,
  'invoke-restmethod irm invoke-webrequest iwr': webCmdlet,
})
