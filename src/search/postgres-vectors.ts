import { digestOf } from "../base/digest.ts";
import { lock, type Postgres, type Query } from "../base/postgres.ts";
import type { QueryEmbedding, Vectors } from "./collection.ts";
import { NEAREST } from "./rows.ts";

/** pgvector's limit for an HNSW index of `halfvec`. Longer vectors are scanned. */
const MOST_INDEXED_DIMENSIONS = 4000;

const MISSING = `
  FROM warrant_index.passages WHERE collection = $1 AND digest IS NOT NULL AND NOT EXISTS (
    SELECT FROM warrant_index.vectors WHERE collection = $1 AND digest = passages.digest AND model = $2 OFFSET 0)`;

export function literalOf(vector: Float32Array): string {
  return `[${Array.from(vector, (value) => value.toPrecision(5)).join()}]`;
}

/** Each collection and model has its own HNSW index, so that other vectors cannot crowd out its results. */
export function postgresVectors(db: Postgres, id: string) {
  const indexed = new Set<string>();
  /** For each model, the newest passage when none lacked a vector. Every search asks, and counting reads every passage. */
  const completeAt = new Map<string, unknown>();

  async function createIndex(query: Query, model: string, dimensions: number): Promise<void> {
    const template = `CREATE INDEX IF NOT EXISTS %I ON warrant_index.vectors
      USING hnsw ((vector::halfvec(${dimensions})) halfvec_cosine_ops) WHERE collection = %L AND model = %L`;
    const name = `nearest_${digestOf([id, model]).slice(0, 24)}`;
    const quoting = "SELECT format($1, $2::text, $3::text, $4::text) AS sql";
    await lock(query, name);
    for (const { sql } of await query<{ sql: string }>(quoting, template, name, id, model)) await query(sql);
  }

  const vectors: Vectors = {
    async exist(model) {
      const sql = "SELECT FROM warrant_index.vectors WHERE collection = $1 AND model = $2 LIMIT 1";
      return (await db.query(sql, id, model)).length > 0;
    },
    async countMissing(model) {
      const [newest] = await db.query<{ id: string }>("SELECT coalesce(max(id), 0) AS id FROM warrant_index.passages");
      if (completeAt.get(model) === newest?.id) return 0;
      const [missing] = await db.query<{ count: number }>(`SELECT count(*)::int ${MISSING}`, id, model);
      if (!missing?.count) completeAt.set(model, newest?.id);
      return missing?.count ?? 0;
    },
    missing: (model, after, limit) =>
      db.transaction(async (query) => {
        // Without statistics, the planner would check and sort the whole collection for each batch.
        await query("SET LOCAL enable_sort = off");
        const sql = `SELECT id::float, digest, json ${MISSING} AND id > $3 ORDER BY passages.id LIMIT $4`;
        return query(sql, id, model, after, limit);
      }),
    async sample(count) {
      const sql = "SELECT json FROM warrant_index.passages WHERE collection = $1 ORDER BY digest LIMIT $2";
      return (await db.query<{ json: string }>(sql, id, count)).map(({ json }) => JSON.parse(json));
    },
    async put(model, byDigest) {
      const [first] = byDigest.values();
      if (first && first.length <= MOST_INDEXED_DIMENSIONS && !indexed.has(model)) {
        await db.transaction((query) => createIndex(query, model, first.length));
        indexed.add(model);
      }
      await db.transaction(async (query) => {
        await lock(query, id);
        await query(
          `INSERT INTO warrant_index.vectors SELECT $1, digest, $2, vector
           FROM unnest($3::text[], $4::halfvec[]) AS made (digest, vector)
           WHERE $1 IN (SELECT collection FROM warrant_index.passages WHERE digest = made.digest) ON CONFLICT DO NOTHING`,
          id,
          model,
          [...byDigest.keys()],
          [...byDigest.values()].map(literalOf),
        );
      });
    },
  };

  return {
    vectors,
    async nearest(query: Query, { model, vector }: QueryEmbedding, keyPrefix: string): Promise<{ id: string }[]> {
      await query(
        "SET LOCAL hnsw.iterative_scan = strict_order; SET LOCAL hnsw.ef_search = 100; SET LOCAL enable_sort = off",
      );
      const type = `halfvec(${vector.length})`;
      const rows = await query<{ id: string }>(
        `SELECT id FROM warrant_index.vectors, LATERAL (
           SELECT id, collection, key FROM warrant_index.passages WHERE digest = vectors.digest OFFSET 0) AS passage
         WHERE vectors.collection = $1 AND model = $2 AND passage.collection = $1 AND starts_with(key, $4)
         ORDER BY vector::${type} <=> $3::${type} LIMIT ${NEAREST}`,
        id,
        model,
        literalOf(vector),
        keyPrefix,
      );
      await query("RESET enable_sort");
      return rows;
    },
    async dropUnused(query: Query, digests: string[]): Promise<void> {
      await query(
        `DELETE FROM warrant_index.vectors WHERE collection = $1 AND digest = ANY($2)
         AND $1 NOT IN (SELECT collection FROM warrant_index.passages WHERE digest = vectors.digest)`,
        id,
        digests,
      );
    },
  };
}
