import { bytesOf } from "../encoders/embedder.ts";
import type { QueryEmbedding, Vectors } from "./collection.ts";
import { NEAREST } from "./rows.ts";

type Sql = {
  run(sql: string, ...values: unknown[]): unknown;
  all<Row>(sql: string, ...values: unknown[]): Row[];
  write(work: () => void): Promise<void>;
};

/** How many vectors are chosen by their signs, and then compared in full. */
const SHORTLIST = 400;

const UNDER_PREFIX = "substr(key, 1, length(?2)) = ?2";
const SIGNS = `
  SELECT json_group_array(id) AS ids, coalesce(group_concat(hex(signs), ''), '') AS signs FROM vectors WHERE model = ?1`;
const SIGNS_UNDER_PREFIX = `${SIGNS} AND digest IN (
  SELECT digest FROM items CROSS JOIN passages ON item = items.id WHERE ${UNDER_PREFIX})`;
const NEAREST_OF_SHORTLIST = `
  SELECT passages.id FROM (
    SELECT digest, vector_distance_cos(vector, vector8(?3)) AS distance FROM json_each(?1)
    CROSS JOIN vectors ON vectors.id = value ORDER BY distance LIMIT ${NEAREST}
  ) CROSS JOIN passages USING (digest) CROSS JOIN items ON items.id = item
  WHERE ${UNDER_PREFIX} ORDER BY distance LIMIT ${NEAREST}`;
const MISSING = `
  FROM passages WHERE digest IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.digest = passages.digest AND model = ?1)`;

/** A collection's vectors, quantised to 8 bits. Their sign bits are cached until the next write. */
export function sqliteVectors({ run, all, write }: Sql) {
  let cached: { stamp: string; ids: number[]; signs: Int32Array } | undefined;
  /** The model and data version at which no vector was missing. Every search asks, and counting reads every passage. */
  let completeAt: string | undefined;

  function signsUnder(model: string, keyPrefix: string) {
    const stamp = JSON.stringify([model, keyPrefix, all("PRAGMA data_version")]);
    if (cached?.stamp === stamp) return cached;
    type Row = { ids: string; signs: string };
    const [row] = keyPrefix ? all<Row>(SIGNS_UNDER_PREFIX, model, keyPrefix) : all<Row>(SIGNS, model);
    const signs = new Int32Array((row as Row).signs.length / 8);
    bytesOf(signs).write((row as Row).signs, "hex");
    cached = { stamp, ids: JSON.parse((row as Row).ids), signs };
    return cached;
  }

  const vectors: Vectors = {
    exist: async (model) => all("SELECT 1 FROM vectors WHERE model = ? LIMIT 1", model).length > 0,
    async countMissing(model) {
      const stamp = JSON.stringify([model, all("PRAGMA data_version")]);
      if (completeAt === stamp) return 0;
      const count = all<{ count: number }>(`SELECT count(*) AS count ${MISSING}`, model)[0]?.count ?? 0;
      if (!count) completeAt = stamp;
      return count;
    },
    missing: async (model, after, limit) =>
      all(`SELECT id, digest, json ${MISSING} AND id > ?2 ORDER BY id LIMIT ?3`, model, after, limit),
    async sample(count) {
      const sql = "SELECT json FROM passages WHERE digest IS NOT NULL ORDER BY digest LIMIT ?";
      return all<{ json: string }>(sql, count).map(({ json }) => JSON.parse(json));
    },
    async put(model, byDigest) {
      const insert = `INSERT OR IGNORE INTO vectors SELECT NULL, ?1, ?2, ?3, vector8(?4)
        WHERE EXISTS (SELECT 1 FROM passages WHERE digest = ?1)`;
      await write(() => {
        cached = undefined;
        for (const [digest, vector] of byDigest) run(insert, digest, model, bytesOf(signsOf(vector)), bytesOf(vector));
      });
    },
  };

  return {
    vectors,
    nearest({ model, vector }: QueryEmbedding, keyPrefix: string): { id: number }[] {
      const { ids, signs } = signsUnder(model, keyPrefix);
      const shortlist = closestSigns(signs, signsOf(vector), SHORTLIST).map((at) => ids[at]);
      return all(NEAREST_OF_SHORTLIST, JSON.stringify(shortlist), keyPrefix, bytesOf(vector));
    },
    /** Call it whenever passages change, with the digests of the deleted ones. */
    dropUnused(digests: string[]): void {
      cached = undefined;
      completeAt = undefined;
      run(
        `DELETE FROM vectors WHERE digest IN (SELECT value FROM json_each(?))
         AND NOT EXISTS (SELECT 1 FROM passages WHERE passages.digest = vectors.digest)`,
        JSON.stringify(digests),
      );
    },
  };
}

/** Binary quantisation. Similar vectors mostly agree in sign, and one bit a dimension is quick to compare. */
export function signsOf(vector: Float32Array): Int32Array {
  const signs = new Int32Array(Math.ceil(vector.length / 32));
  vector.forEach((value, at) => {
    if (value > 0) signs[at >> 5] = (signs[at >> 5] as number) | (1 << at);
  });
  return signs;
}

/** The indexes of the `count` rows nearest to `wanted` in Hamming distance. `rows` holds them end to end. */
export function closestSigns(rows: Int32Array, wanted: Int32Array, count: number): number[] {
  const width = wanted.length;
  const byDistance: number[][] = Array.from({ length: width * 32 + 1 }, () => []);
  for (let row = 0; row * width < rows.length; row++) {
    let distance = 0;
    for (let at = 0; at < width; at++)
      distance += bitCount((rows[row * width + at] as number) ^ (wanted[at] as number));
    byDistance[distance]?.push(row);
  }
  const closest: number[] = [];
  for (const tied of byDistance) closest.push(...tied.slice(0, count - closest.length));
  return closest;
}

function bitCount(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
