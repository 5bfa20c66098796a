import { hash } from "node:crypto";
import { join } from "node:path";
import { digestOf } from "../base/digest.ts";
import { UsageError } from "../base/errors.ts";
import { explain, openSqlite, transaction, writeInTurn } from "../base/sqlite.ts";
import { bytesOf } from "../encoders/embedder.ts";
import type { Collection, Indexable, Item, QueryEmbedding } from "./collection.ts";
import { type CandidateRow, candidateOf, distinct, retrievalTerms, rowOf } from "./rows.ts";
import { sqliteVectors } from "./sqlite-vectors.ts";

// FTS5 is given stemmed terms with spaces between them, and its `ascii` tokenizer leaves those as they are.
const MIGRATIONS = [
  `CREATE TABLE items (
     id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL,
     passage_count INTEGER NOT NULL, term_count INTEGER NOT NULL, meta TEXT);
   CREATE INDEX item_sizes ON items (passage_count, term_count);
   CREATE TABLE passages (
     id INTEGER PRIMARY KEY, item INTEGER NOT NULL, position INTEGER NOT NULL, digest TEXT, json TEXT NOT NULL);
   CREATE INDEX passages_by_item ON passages (item, position);
   CREATE INDEX passages_by_digest ON passages (digest);
   CREATE VIRTUAL TABLE terms USING fts5 (title, text, tokenize = 'ascii');
   INSERT INTO terms (terms, rank) VALUES ('secure-delete', 1);
   CREATE VIRTUAL TABLE vocabulary USING fts5vocab (terms, 'row');
   CREATE TABLE vectors (
     id INTEGER PRIMARY KEY, digest TEXT NOT NULL, model TEXT NOT NULL, signs BLOB NOT NULL, vector BLOB NOT NULL,
     UNIQUE (digest, model));
   CREATE INDEX vector_signs ON vectors (model, signs);`,
];

const BEST_MATCHES = `
  SELECT rowid AS id FROM terms WHERE terms MATCH ?1 AND (?3 = '' OR +rowid IN (
    SELECT passages.id FROM items JOIN passages ON item = items.id WHERE substr(key, 1, length(?3)) = ?3))
  ORDER BY bm25(terms, 2, 1) LIMIT ?2`;

const WITH_NEIGHBOURS = `
  SELECT key, position, json, terms.title, terms.text, (
    SELECT 1 - vector_distance_cos(vector, vector8(?3)) FROM vectors WHERE digest = passages.digest AND model = ?2
  ) AS similarity
  FROM passages CROSS JOIN items ON items.id = item CROSS JOIN terms ON terms.rowid = passages.id
  WHERE passages.id IN (
    SELECT near.id FROM json_each(?1) CROSS JOIN passages AS best ON best.id = value
    CROSS JOIN passages AS near ON near.item = best.item AND near.position BETWEEN best.position - 1 AND best.position + 1)
  ORDER BY key, position`;

const UPSERT_ITEM = `
  INSERT INTO items VALUES (NULL, ?1, ?2, ?3, 0, ?4)
  ON CONFLICT (key) DO UPDATE SET stamp = ?2, passage_count = ?3, meta = ?4 RETURNING id`;

const STORED_PASSAGES = `
  SELECT passages.id, position, digest, json, coalesce(terms.title, '') AS title, coalesce(terms.text, '') AS text
  FROM passages LEFT JOIN terms ON terms.rowid = passages.id WHERE item = ? ORDER BY position`;

type StoredRow = { id: number; position: number; digest: string | null; json: string; title: string; text: string };
/** A stored passage, with fingerprints in place of its terms and of the rest of it. */
type Stored = Pick<StoredRow, "id" | "digest"> & { content: string; form: string };

const fingerprint = (...parts: unknown[]) => hash("sha256", parts.join("\n"), "base64url");

const REBUILD = "Delete that file, and it will be rebuilt";

/** Opens or creates the collection called `name`, in a file of its own under `<home>/index`. */
export function openCollection<P extends Indexable, M = undefined>(
  home: string,
  name: string,
  searched = true,
): Collection<P, M> {
  const path = join(home, "index", `${digestOf(name).slice(0, 24)}.db`);
  const db = openSqlite(path, MIGRATIONS, REBUILD);
  // An index can be rebuilt, so the last commit need not survive a power cut.
  db.exec("PRAGMA synchronous = NORMAL");
  const statements = new Map<string, ReturnType<typeof db.prepare>>();
  const prepared = (sql: string) => {
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    return statement;
  };
  function explained(error: unknown): never {
    throw error instanceof UsageError
      ? error
      : new UsageError(`Cannot use the index ${path}: ${explain(error, REBUILD)}`);
  }
  function explaining<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      return explained(error);
    }
  }
  const run = (sql: string, ...values: unknown[]) => explaining(() => prepared(sql).run(values).lastInsertRowid);
  const all = <Row>(sql: string, ...values: unknown[]) => explaining(() => prepared(sql).all(values) as Row[]);
  const write = <T>(work: () => T) => writeInTurn(db, work).catch(explained);
  const { vectors, nearest, dropUnused } = sqliteVectors({ run, all, write });

  /**
   * Stores an item, and gives the passages that it no longer has. A passage with the same terms keeps its row,
   * because erasing terms takes several times as long as adding them.
   */
  function store({ key, stamp, meta, passages }: Item<P, M>): Stored[] {
    const item = all<{ id: number }>(UPSERT_ITEM, key, stamp, passages.length, JSON.stringify(meta) ?? null)[0]?.id;
    const unclaimed = new Map<string, Stored[]>();
    for (const old of storedIn(item).reverse())
      unclaimed.get(old.content)?.push(old) ?? unclaimed.set(old.content, [old]);
    let termCount = 0;
    // One at a time, since the terms of a long document take many times its size.
    for (const [position, passage] of passages.entries()) {
      const { digest, json, ...terms } = rowOf(passage, position, searched);
      const [title, text] = [terms.title.join(" "), terms.text.join(" ")];
      termCount += terms.text.length;
      const old = unclaimed.size ? unclaimed.get(fingerprint(digest, title, text))?.pop() : undefined;
      if (!old) {
        const id = run("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", item, position, digest, json);
        if (searched) run("INSERT INTO terms (rowid, title, text) VALUES (?, ?, ?)", id, title, text);
      } else if (old.form !== fingerprint(position, json)) {
        run("UPDATE passages SET position = ?, json = ? WHERE id = ?", position, json, old.id);
      }
    }
    run("UPDATE items SET term_count = ? WHERE id = ?", termCount, item);
    return [...unclaimed.values()].flat();
  }

  function storedIn(item: number | undefined): Stored[] {
    const rows = explaining(() => prepared(STORED_PASSAGES).iterate([item]) as Iterable<StoredRow>);
    return Array.from(rows, ({ id, position, digest, json, title, text }) => ({
      id,
      digest,
      content: fingerprint(digest, title, text),
      form: fingerprint(position, json),
    }));
  }

  /** `work` changes items, and gives the passages to erase. */
  async function change(keys: string[], work: () => Stored[]): Promise<void> {
    const hadAny = await write(() => {
      const known = all("SELECT 1 FROM items WHERE key IN (SELECT value FROM json_each(?))", JSON.stringify(keys));
      const erased = work();
      const ids = JSON.stringify(erased.map(({ id }) => id));
      run("DELETE FROM terms WHERE rowid IN (SELECT value FROM json_each(?))", ids);
      run("DELETE FROM passages WHERE id IN (SELECT value FROM json_each(?))", ids);
      dropUnused(erased.flatMap(({ digest }) => digest ?? []));
      return known.length > 0;
    });
    // The write-ahead log would still hold the erased text.
    if (hadAny) db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  }

  function match(wanted: string[], limit: number, keyPrefix: string, embedding?: QueryEmbedding) {
    const holdersOf = (term: string) => all<{ doc: number }>("SELECT doc FROM vocabulary WHERE term = ?", term)[0]?.doc;
    const holders = new Map(wanted.map((term) => [term, holdersOf(term) ?? 0]));
    const quoted = retrievalTerms(holders, limit, keyPrefix).map((term) => `"${term}"`);
    const byWords = quoted.length ? all<{ id: number }>(BEST_MATCHES, quoted.join(" OR "), limit, keyPrefix) : [];
    const ids = JSON.stringify([...byWords, ...(embedding ? nearest(embedding, keyPrefix) : [])].map(({ id }) => id));
    const rows = all<CandidateRow>(
      WITH_NEIGHBOURS,
      ids,
      embedding?.model ?? null,
      embedding ? bytesOf(embedding.vector) : null,
    );
    const [size] = all<{ passages: number; terms: number }>(
      "SELECT total(passage_count) AS passages, total(term_count) AS terms FROM items",
    );
    const candidates = rows.map(candidateOf<P>);
    return { candidates, holders, passageCount: size?.passages ?? 0, termCount: size?.terms ?? 0 };
  }

  return {
    vectors,
    async put(items) {
      const keys = items.map(({ key }) => key);
      await change(keys, () => distinct(items).flatMap(store));
    },
    async remove(keys) {
      const removeItem = (key: string) =>
        all<{ id: number }>("DELETE FROM items WHERE key = ? RETURNING id", key).flatMap(({ id }) => storedIn(id));
      if (keys.length) await change(keys, () => keys.flatMap(removeItem));
    },
    restamp: (items) =>
      write(() => {
        for (const { key, stamp } of items) run("UPDATE items SET stamp = ? WHERE key = ?", stamp, key);
      }),
    async stamps() {
      const rows = all<{ key: string; stamp: string }>("SELECT key, stamp FROM items");
      return new Map(rows.map(({ key, stamp }) => [key, stamp]));
    },
    async metas() {
      const rows = all<{ key: string; meta: string }>("SELECT key, meta FROM items WHERE meta IS NOT NULL");
      return new Map(rows.map(({ key, meta }) => [key, JSON.parse(meta) as M]));
    },
    async passages(key) {
      const rows = all<{ json: string | null }>(
        "SELECT json FROM items LEFT JOIN passages ON item = items.id WHERE key = ? ORDER BY position",
        key,
      );
      return rows.length ? rows.flatMap(({ json }) => (json ? [JSON.parse(json) as P] : [])) : undefined;
    },
    async match(wanted, limit, keyPrefix = "", embedding) {
      return transaction(db, "DEFERRED", () => match(wanted, limit, keyPrefix, embedding));
    },
    async vocabulary(prefix, limit) {
      const sql = "SELECT term FROM vocabulary WHERE term >= ?1 AND term < ?1 || char(0x10ffff) LIMIT ?2";
      return all<{ term: string }>(sql, prefix, limit).map(({ term }) => term);
    },
    async close() {
      statements.clear();
      if (db.open) db.close();
    },
  };
}
