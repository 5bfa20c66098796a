import { aboveBaseline } from "../encoders/embedder.ts";
import { phrasesIn, QUOTED } from "../text/exact.ts";
import { queryTerms, tokensOf } from "../text/search-terms.ts";
import type { Candidate, Collection, Indexable, QueryEmbedding } from "./collection.ts";
import { withCompounds } from "./compounds.ts";
import { languagesOf } from "./forms.ts";
import { adjoin, keywordScores, NEIGHBOUR_WEIGHT } from "./keywords.ts";
import { withPhrases } from "./phrases.ts";

export type Hit<P, C> = { collection: C; key: string; passage: P; score: number };

export type SearchOptions<P, C> = {
  limit: number;
  /** Only items whose key starts with this. */
  keyPrefix?: string;
  /** Multiplies a hit's score. */
  weight?: (hit: Hit<P, C>) => number;
  /** Told where the search was not quite what was asked for. */
  onNotice?(notice: string): void;
};

const MOST_TERMS = 100;
const SPARE_CANDIDATES = 50;
const VECTOR_WEIGHT = 0.5;
/** A passage that shares no term with the query needs this similarity to be a hit. */
const MIN_SIMILARITY = 0.25;
/** Similarities are divided by the highest one, but at least by this, so that a weak best match stays weak. */
const HIGH_SIMILARITY = 0.6;

/**
 * The best passages of these collections, best first. The databases only retrieve candidates; all scoring is here.
 * `baseline` is the similarity that the model gives to unrelated texts.
 */
export async function search<P extends Indexable, M>(
  collections: Collection<P, M>[],
  query: string,
  { limit, keyPrefix, weight, onNotice }: SearchOptions<P, Collection<P, M>>,
  embedding?: QueryEmbedding & { baseline: number },
): Promise<Hit<P, Collection<P, M>>[]> {
  const words = queryTerms(query, await languagesOf(collections)).slice(0, MOST_TERMS);
  const asked = await withCompounds(collections, words);
  const wanted = [...new Set(asked.flat())];
  const quoted = phrasesIn(query);
  // "To be or not to be" has no word to look up, so it is taken as a phrase.
  const phrases = quoted.length || wanted.length || !tokensOf(query).length ? quoted : [query];
  if (!wanted.length && !phrases.length) return [];
  const depth = limit + SPARE_CANDIDATES;
  const loose = await Promise.all(collections.map((each) => each.match(wanted, depth, keyPrefix, embedding)));
  const exact = await Promise.all(
    collections.map((each, at) =>
      phrases.length ? withPhrases(each, phrases, loose[at]?.candidates ?? [], { limit, keyPrefix, embedding }) : [],
    ),
  );
  const isExact = exact.some(({ length }) => length > 0);
  if (phrases.length && !isExact) {
    // A question may put a word in quotes that its answer does not use. A bare phrase asks for nothing else.
    if (!quoted.length || !queryTerms(query.replace(QUOTED, " ")).length) return [];
    onNotice?.("No passage has the exact words in quotation marks, so the search went by similar ones.");
  }
  const found = isExact ? loose.map((matches, at) => ({ ...matches, candidates: exact[at] ?? [] })) : loose;
  const byWords = keywordScores(asked, found);
  const baseline = embedding?.baseline ?? 0;
  const scored = collections
    .flatMap((collection, index) =>
      (found[index]?.candidates ?? []).map(({ key, passage, similarity: cosine }, at, all) => ({
        hit: { collection, key, passage },
        bm25: byWords[index]?.[at] ?? 0,
        similarity: cosine === undefined ? undefined : aboveBaseline(inSection(all, at), baseline),
      })),
    )
    .filter(({ bm25, similarity = 0 }) => isExact || bm25 > 0 || similarity >= MIN_SIMILARITY);

  const topBm25 = scored.reduce((most, { bm25 }) => Math.max(most, bm25), 0);
  const topSimilarity = scored.reduce((most, { similarity = 0 }) => Math.max(most, similarity), HIGH_SIMILARITY);
  return scored
    .map(({ hit, bm25, similarity }) => {
      const keywordScore = topBm25 ? bm25 / topBm25 : Number(isExact);
      // In a search by words alone, the keyword score stands in for the vector score.
      const vectorScore = similarity === undefined ? keywordScore : similarity / topSimilarity;
      const score = (1 - VECTOR_WEIGHT) * keywordScore + VECTOR_WEIGHT * vectorScore;
      return { ...hit, score: score * (weight?.({ ...hit, score }) ?? 1) };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}

/** A candidate's cosine, averaged with those of the passages next to it in its section. */
function inSection<P>(candidates: Candidate<P>[], at: number): number {
  const own = candidates[at] as Candidate<P>;
  const near = [candidates[at - 1], candidates[at + 1]].flatMap((other) =>
    other && adjoin(own, other) ? (other.similarity ?? []) : [],
  );
  const sum = near.reduce((total, cosine) => total + NEIGHBOUR_WEIGHT * cosine, own.similarity ?? 0);
  return sum / (1 + NEIGHBOUR_WEIGHT * near.length);
}
