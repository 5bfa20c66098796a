import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { reasonOf, UsageError } from "./errors.ts";

export type Sqlite = Database.Database;

const BUSY_MS = 10_000;
const RETRY_MS = 20;

/**
 * Opens a database that only its owner can read, and brings it up to date: `migrations[n]` leads from format n to n + 1.
 * Bind parameters as one array, with no booleans in it: the driver aborts the process on those, and on a lone Buffer.
 */
export function openSqlite(path: string, migrations: string[], ifDamaged?: string): Sqlite {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    createPrivately(path);
    const db = new Database(path);
    db.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA secure_delete = ON`);
    if (formatOf(db) !== migrations.length) migrate(db, migrations);
    return db;
  } catch (error) {
    throw new UsageError(`Cannot open ${path}: ${explain(error, ifDamaged)}`);
  }
}

/** A database's failure, and what to do about it. */
export function explain(error: unknown, ifDamaged = "Mend or move it"): string {
  const { code = "" } = error as NodeJS.ErrnoException;
  const isDamaged = /^SQLITE_(CORRUPT|NOTADB)/.test(code);
  const mayBeFull = /^(SQLITE_(FULL|IOERR)|ENOSPC)/.test(code);
  const fix = isDamaged ? ifDamaged : mayBeFull ? "Check that the disk has room" : "Mend or move it";
  return `${reasonOf(error)}. ${fix}, or set WARRANT_HOME to another folder.`;
}

/** The driver's helper rolls back even when SQLite already has, and that error would hide the real one: a full disk. */
export function transaction<T>(db: Sqlite, mode: "DEFERRED" | "IMMEDIATE" | "EXCLUSIVE", work: () => T): T {
  db.exec(`BEGIN ${mode}`);
  try {
    const result = work();
    db.exec("COMMIT");
    return result;
  } finally {
    if (db.inTransaction) db.exec("ROLLBACK");
  }
}

/** A transaction that waits for other processes' writes however long they take, and does not block this one meanwhile. */
export async function writeInTurn<T>(db: Sqlite, work: () => T): Promise<T> {
  for (; ; await sleep(RETRY_MS)) {
    db.exec("PRAGMA busy_timeout = 0");
    try {
      return transaction(db, "IMMEDIATE", work);
    } catch (error) {
      if (!(error as NodeJS.ErrnoException).code?.startsWith("SQLITE_BUSY")) throw error;
    } finally {
      db.exec(`PRAGMA busy_timeout = ${BUSY_MS}`);
    }
  }
}

/** Only ever opens a new file: closing a descriptor of a database in use would drop this process's locks on it. */
function createPrivately(path: string): void {
  try {
    closeSync(openSync(path, "wx", 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

function formatOf(db: Sqlite): number {
  return (db.prepare("PRAGMA user_version").get() as { user_version: number }).user_version;
}

function migrate(db: Sqlite, migrations: string[]): void {
  transaction(db, "EXCLUSIVE", () => {
    const format = formatOf(db);
    if (format > migrations.length) throw new Error(`its format (${format}) is from a newer Warrant`);
    for (const migration of migrations.slice(format)) db.exec(migration);
    db.exec(`PRAGMA user_version = ${migrations.length}`);
  });
  db.exec("PRAGMA journal_mode = WAL");
}
