import { aboveBaseline } from "../encoders/embedder.ts";
import { FOREIGN, queryTerms } from "../text/search-terms.ts";
import type { Collection, Indexable, QueryEmbedding } from "./collection.ts";
import { keywordScores } from "./keywords.ts";

export type Hit<P, C> = { collection: C; key: string; passage: P; score: number };

export type SearchOptions<P, C> = {
  limit: number;
  /** Only items whose key starts with this. */
  keyPrefix?: string;
  /** Multiplies a hit's score. */
  weight?: (hit: Hit<P, C>) => number;
};

const MOST_TERMS = 100;
const SPARE_CANDIDATES = 50;
const VECTOR_WEIGHT = 0.5;
/** A passage that shares no term with the query needs this similarity to be a hit. */
const MIN_SIMILARITY = 0.35;
/** Similarities are divided by the highest one, but at least by this, so that a weak best match stays weak. */
const HIGH_SIMILARITY = 0.6;

/**
 * The best passages of these collections, best first. The databases only retrieve candidates; all scoring is here.
 * `baseline` is the similarity that the model gives to unrelated texts.
 */
export async function search<P extends Indexable, M>(
  collections: Collection<P, M>[],
  query: string,
  { limit, keyPrefix, weight }: SearchOptions<P, Collection<P, M>>,
  embedding?: QueryEmbedding & { baseline: number },
): Promise<Hit<P, Collection<P, M>>[]> {
  const asked = queryTerms(query).slice(0, MOST_TERMS);
  const foreign = await Promise.all(collections.map((each) => each.vocabulary(FOREIGN, 1)));
  const wanted = [...new Set(asked.flat())].filter((form) => foreign.flat().length || !form.startsWith(FOREIGN));
  if (!wanted.length) return [];
  const depth = limit + SPARE_CANDIDATES;
  const found = await Promise.all(collections.map((each) => each.match(wanted, depth, keyPrefix, embedding)));
  const byWords = keywordScores(asked, found);
  const baseline = embedding?.baseline ?? 0;
  const scored = collections
    .flatMap((collection, index) =>
      (found[index]?.candidates ?? []).map(({ key, passage, similarity: cosine }, at) => ({
        hit: { collection, key, passage },
        bm25: byWords[index]?.[at] ?? 0,
        similarity: cosine === undefined ? undefined : aboveBaseline(cosine, baseline),
      })),
    )
    .filter(({ bm25, similarity = 0 }) => bm25 > 0 || similarity >= MIN_SIMILARITY);

  const topBm25 = scored.reduce((most, { bm25 }) => Math.max(most, bm25), 0) || 1;
  const topSimilarity = scored.reduce((most, { similarity = 0 }) => Math.max(most, similarity), HIGH_SIMILARITY);
  return scored
    .map(({ hit, bm25, similarity }) => {
      const keywordScore = bm25 / topBm25;
      // In a search by words alone, the keyword score stands in for the vector score.
      const vectorScore = similarity === undefined ? keywordScore : similarity / topSimilarity;
      const score = (1 - VECTOR_WEIGHT) * keywordScore + VECTOR_WEIGHT * vectorScore;
      return { ...hit, score: score * (weight?.({ ...hit, score }) ?? 1) };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}
