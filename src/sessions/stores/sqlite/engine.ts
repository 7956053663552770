// SQLite's own WebAssembly build, on a file layer that can only read a snapshot. Every native
// binding locks the database, or creates files beside it, even when it is opened read-only.
import init, { type Sqlite3Static, type WasmPointer } from '@sqlite.org/sqlite-wasm'
import type { Query } from './database.ts'
import type { Snapshot } from './snapshot.ts'

const FILE_LAYER = 'snapshot'

// SQLite would print "database corruption" for each disturbed read, which is then simply repeated.
Object.assign(globalThis, { sqlite3ApiConfig: { warn() {} } })
export const sqliteReady = init().then(installFileLayer)

/** Queries are synchronous, so only one snapshot is in use at a time. */
let current: Snapshot | undefined
/** An exception cannot pass through WebAssembly, so a failed read leaves its cause here. */
let readFailure: unknown

function read({ capi, wasm }: Sqlite3Static, to: WasmPointer, length: number, position: number | bigint) {
  try {
    const target = wasm.heap8u().subarray(Number(to), Number(to) + length)
    return current?.read(target, Number(position)) ? capi.SQLITE_OK : capi.SQLITE_IOERR_SHORT_READ
  } catch (error) {
    readFailure = error
    return capi.SQLITE_IOERR_READ
  }
}

function installFileLayer(sqlite: Sqlite3Static): Sqlite3Static {
  const { capi, wasm, vfs } = sqlite
  // Each method needs a function of its own: a shared one would be bound with only one signature.
  const succeed = () => () => capi.SQLITE_OK
  const refuse = () => () => capi.SQLITE_READONLY
  const answer = (out: WasmPointer, value: number | bigint) => {
    if (typeof value === 'bigint') wasm.poke64(out, value)
    else wasm.poke32(out, value)
    return capi.SQLITE_OK
  }
  const io = Object.assign(new capi.sqlite3_io_methods(), { $iVersion: 1 })
  const ioMethods = {
    xRead: (_file: WasmPointer, to: WasmPointer, length: number, position: number) =>
      read(sqlite, to, length, position),
    xFileSize: (_file: WasmPointer, out: WasmPointer) => answer(out, BigInt(current?.size ?? 0)),
    xCheckReservedLock: (_file: WasmPointer, out: WasmPointer) => answer(out, 0),
    xFileControl: () => capi.SQLITE_NOTFOUND,
    xWrite: refuse(),
    xTruncate: refuse(),
    xClose: succeed(),
    xSync: succeed(),
    xLock: succeed(),
    xUnlock: succeed(),
    xSectorSize: succeed(),
    xDeviceCharacteristics: succeed(),
  }
  const layer = Object.assign(new capi.sqlite3_vfs(), {
    $iVersion: 1,
    $szOsFile: new capi.sqlite3_file().structInfo.sizeof,
    $mxPathname: 64,
  })
  const layerMethods = {
    xOpen(_layer: WasmPointer, _name: WasmPointer, file: WasmPointer, flags: number, outFlags: WasmPointer) {
      if (!(flags & capi.SQLITE_OPEN_MAIN_DB)) return capi.SQLITE_CANTOPEN
      wasm.pokePtr(file, io.pointer)
      return outFlags ? answer(outFlags, capi.SQLITE_OPEN_READONLY) : capi.SQLITE_OK
    },
    xAccess: (_layer: WasmPointer, _name: WasmPointer, _flags: number, out: WasmPointer) => answer(out, 0),
    xFullPathname(_layer: WasmPointer, name: WasmPointer, length: number, out: WasmPointer) {
      wasm.cstrncpy(out, name, length)
      return capi.SQLITE_OK
    },
    xDelete: refuse(),
    xGetLastError: succeed(),
  }
  vfs.installVfs({
    io: { struct: io, methods: ioMethods },
    vfs: { struct: layer, name: FILE_LAYER, methods: layerMethods },
  })
  return sqlite
}

export interface Limits {
  tables: ReadonlySet<string>
  maxValueBytes: number
}

/** Agents keep tokens in other tables of the same file. */
function authorize(
  capi: Sqlite3Static['capi'],
  tables: ReadonlySet<string>,
  action: number,
  table: string | 0,
): number {
  if (action === capi.SQLITE_SELECT || action === capi.SQLITE_FUNCTION) return capi.SQLITE_OK
  return action === capi.SQLITE_READ && table && tables.has(table) ? capi.SQLITE_OK : capi.SQLITE_DENY
}

/** Connects for this one call, so that no page or schema of a disturbed read is kept. */
export function querySnapshot<Result>(
  { capi, oo1 }: Sqlite3Static,
  snapshot: Snapshot,
  limits: Limits,
  use: (query: Query) => Result,
): Result {
  current = snapshot
  readFailure = undefined
  let connection: InstanceType<typeof oo1.DB> | undefined
  try {
    const opened = new oo1.DB({ filename: 'database', flags: 'r', vfs: FILE_LAYER })
    connection = opened
    capi.sqlite3_limit(opened, capi.SQLITE_LIMIT_LENGTH, limits.maxValueBytes)
    capi.sqlite3_set_authorizer(
      opened,
      (_, action, table) => authorize(capi, limits.tables, action, table),
      0,
    )
    return use((sql, ...values) => opened.selectObjects(sql, values.length > 0 ? values : undefined))
  } catch (error) {
    throw readFailure ?? error
  } finally {
    connection?.close()
    current = undefined
  }
}
