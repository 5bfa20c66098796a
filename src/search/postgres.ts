import { digestOf } from "../base/digest.ts";
import { lock, openPostgres, type Postgres, type Query } from "../base/postgres.ts";
import { rarity } from "../text/rank.ts";
import type { Collection, Indexable, QueryEmbedding } from "./collection.ts";
import { literalOf, postgresVectors } from "./postgres-vectors.ts";
import { type CandidateRow, candidateOf, type ItemRow, retrievalTerms, rowsOf } from "./rows.ts";

// A `tsvector` is given terms that are already stemmed, so that both databases match the same words.
const MIGRATIONS = [
  `DO $$ BEGIN CREATE EXTENSION IF NOT EXISTS vector; EXCEPTION WHEN OTHERS THEN
     RAISE 'it needs pgvector 0.8 or newer; install that, and have an administrator run CREATE EXTENSION vector (%)', SQLERRM;
   END $$;
   CREATE TABLE warrant_index.items (
     collection text, key text COLLATE "C", stamp text NOT NULL,
     passage_count int NOT NULL, term_count int NOT NULL, meta text, PRIMARY KEY (collection, key));
   CREATE TABLE warrant_index.passages (
     id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, collection text NOT NULL, key text COLLATE "C" NOT NULL,
     position int NOT NULL, digest text, lexemes tsvector NOT NULL, title text NOT NULL, text text NOT NULL,
     json text NOT NULL, UNIQUE (collection, key, position)) WITH (toast_tuple_target = 8160);
   CREATE INDEX ON warrant_index.passages (digest);
   CREATE INDEX ON warrant_index.passages USING gin (lexemes) WITH (gin_pending_list_limit = 256);
   CREATE TABLE warrant_index.vocabulary (
     collection text, term text COLLATE "C", holders int NOT NULL, PRIMARY KEY (collection, term));
   CREATE INDEX ON warrant_index.vocabulary (collection) WHERE holders = 0;
   CREATE TABLE warrant_index.vectors (
     collection text, digest text, model text, vector halfvec NOT NULL, PRIMARY KEY (collection, digest, model))`,
];

/** Keeps the vocabulary in step with the passages that a statement adds or deletes. */
const counting = (statement: string, sign: "+" | "-") => `
  WITH changed AS (${statement} RETURNING digest, lexemes), counted AS (
    INSERT INTO warrant_index.vocabulary AS known
    SELECT $1, term, ${sign}count(*) FROM changed, unnest(tsvector_to_array(lexemes)) AS term GROUP BY term
    ON CONFLICT (collection, term) DO UPDATE SET holders = known.holders + excluded.holders)
  SELECT digest FROM changed`;

const DELETE_PASSAGES = counting("DELETE FROM warrant_index.passages WHERE collection = $1 AND key = ANY($2)", "-");
const INSERT_PASSAGES = counting(
  `INSERT INTO warrant_index.passages (collection, key, position, digest, lexemes, title, text, json)
   SELECT $1, * FROM json_to_recordset($2)
   AS (key text, position int, digest text, lexemes tsvector, title text, text text, json text)`,
  "+",
);
const INSERT_ITEMS = `
  INSERT INTO warrant_index.items SELECT $1, * FROM json_to_recordset($2)
  AS (key text, stamp text, count int, "termCount" int, meta text)`;
const RESTAMP = `
  UPDATE warrant_index.items SET stamp = given.stamp FROM json_to_recordset($2) AS given (key text, stamp text)
  WHERE collection = $1 AND items.key = given.key`;

// `OFFSET 0` keeps the planner to one look-up for each term or passage, even before it has statistics.
const BEST_MATCHES = `
  SELECT id FROM unnest($2::tsquery[], $3::real[]) AS asked (term, idf), LATERAL (
    SELECT id, collection, key, ts_rank('{0.5, 0, 0, 1}', lexemes, term) AS rank
    FROM warrant_index.passages WHERE lexemes @@ term OFFSET 0) AS holder
  WHERE collection = $1 AND starts_with(key, $5) GROUP BY id ORDER BY sum(idf * rank) DESC, id LIMIT $4`;

const WITH_NEIGHBOURS = `
  SELECT DISTINCT ON (near.key, near.position) near.key, near.position, near.json, near.title, near.text, (
    SELECT 1 - (vector <=> $3::halfvec) FROM warrant_index.vectors
    WHERE collection = near.collection AND digest = near.digest AND model = $2) AS similarity
  FROM warrant_index.passages AS best, LATERAL (
    SELECT * FROM warrant_index.passages WHERE collection = best.collection AND key = best.key
    AND position BETWEEN best.position - 1 AND best.position + 1 OFFSET 0) AS near
  WHERE best.id = ANY($1) ORDER BY near.key, near.position`;

/** PostgreSQL refuses a lexeme of more than 2 kB. */
const lexemeOf = (term: string) => (term.length > 200 ? digestOf(term) : term);

/** An index whose collections all live in the schema `warrant_index` of one database. */
export function openPostgresIndex(url: string) {
  const db = openPostgres(url, "warrant_index", MIGRATIONS);
  return {
    collection: <P extends Indexable, M>(name: string, searched: boolean) =>
      collectionIn<P, M>(db, digestOf(name).slice(0, 24), searched),
    close: db.close,
  };
}

function collectionIn<P extends Indexable, M>(db: Postgres, id: string, searched: boolean): Collection<P, M> {
  const { vectors, nearest, dropUnused } = postgresVectors(db, id);
  const ofItems = <Row>(columns: string) =>
    db.query<Row>(`SELECT ${columns} FROM warrant_index.items WHERE collection = $1`, id);

  const replace = (keys: string[], items: ItemRow[]) =>
    db.transaction(async (query) => {
      await lock(query, id);
      const old = await query<{ digest: string }>(DELETE_PASSAGES, id, keys);
      await query("DELETE FROM warrant_index.items WHERE collection = $1 AND key = ANY($2)", id, keys);
      const counted = items.map(({ passages, ...item }) => ({ ...item, count: passages.length }));
      await query(INSERT_ITEMS, id, JSON.stringify(counted));
      await query(INSERT_PASSAGES, id, JSON.stringify(items.flatMap(passageRows)));
      await query("DELETE FROM warrant_index.vocabulary WHERE collection = $1 AND holders = 0", id);
      const digests = old.map(({ digest }) => digest);
      await dropUnused(query, digests);
    });

  async function match(query: Query, wanted: string[], limit: number, keyPrefix: string, embedding?: QueryEmbedding) {
    await query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL jit = off; SET LOCAL enable_seqscan = off");
    const [size = { passageCount: 0, termCount: 0 }] = await query<{ passageCount: number; termCount: number }>(
      `SELECT sum(passage_count)::float AS "passageCount", sum(term_count)::float AS "termCount"
       FROM warrant_index.items WHERE collection = $1 GROUP BY collection`,
      id,
    );
    const known = await query<{ term: string; holders: number }>(
      "SELECT term, holders FROM warrant_index.vocabulary WHERE collection = $1 AND term = ANY($2)",
      id,
      wanted.map(lexemeOf),
    );
    const holders = new Map(
      wanted.map((each) => [each, known.find(({ term }) => term === lexemeOf(each))?.holders ?? 0]),
    );
    const chosen = retrievalTerms(holders, limit, keyPrefix);
    const quoted = chosen.map((term) => `'${lexemeOf(term)}'`);
    const idfs = chosen.map((term) => rarity(holders.get(term) ?? 0, size.passageCount));
    const byWords = await query<{ id: string }>(BEST_MATCHES, id, quoted, idfs, limit, keyPrefix);
    const ids = [...byWords, ...(embedding ? await nearest(query, embedding, keyPrefix) : [])].map((row) => row.id);
    const rows = await query<CandidateRow>(
      WITH_NEIGHBOURS,
      ids,
      embedding?.model,
      embedding && literalOf(embedding.vector),
    );
    return { candidates: rows.map(candidateOf<P>), holders, ...size };
  }

  return {
    vectors,
    async put(items) {
      const keys = items.map(({ key }) => key);
      await replace(keys, rowsOf(items, searched));
    },
    async remove(keys) {
      if (keys.length) await replace(keys, []);
    },
    async restamp(items) {
      await db.transaction(async (query) => {
        await lock(query, id);
        await query(RESTAMP, id, JSON.stringify(items));
      });
    },
    async stamps() {
      const rows = await ofItems<{ key: string; stamp: string }>("key, stamp");
      return new Map(rows.map(({ key, stamp }) => [key, stamp]));
    },
    async metas() {
      const rows = await ofItems<{ key: string; meta: string | null }>("key, meta");
      return new Map(rows.flatMap(({ key, meta }) => (meta ? [[key, JSON.parse(meta) as M]] : [])));
    },
    async passages(key) {
      // PostgreSQL's text cannot hold a NUL, so no key does.
      if (key.includes("\0")) return undefined;
      const rows = await db.query<{ json: string | null }>(
        `SELECT json FROM warrant_index.items LEFT JOIN warrant_index.passages USING (collection, key)
         WHERE collection = $1 AND key = $2 ORDER BY position`,
        id,
        key,
      );
      return rows.length ? rows.flatMap(({ json }) => (json ? [JSON.parse(json) as P] : [])) : undefined;
    },
    match: (wanted, limit, keyPrefix = "", embedding) =>
      db.transaction((query) => match(query, wanted, limit, keyPrefix, embedding)),
    async vocabulary(prefix, limit) {
      const rows = await db.query<{ term: string }>(
        `SELECT term FROM warrant_index.vocabulary
         WHERE collection = $1 AND term >= $2 AND term < $2 || chr(1114111) ORDER BY term LIMIT $3`,
        id,
        prefix,
        limit,
      );
      return rows.map(({ term }) => term);
    },
    async close() {},
  };
}

function passageRows({ key, passages }: ItemRow) {
  return passages.map(({ title, text, ...passage }) => {
    const lexemes = [...title, ...text].map(
      (term, at) => `'${lexemeOf(term)}':${at + 1}${at < title.length ? "A" : ""}`,
    );
    return { ...passage, key, lexemes: lexemes.join(" "), title: title.join(" "), text: text.join(" ") };
  });
}
