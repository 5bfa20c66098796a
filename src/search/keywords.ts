import { rarity, saturated, wordsByForm } from "../text/rank.ts";
import type { Forms } from "../text/search-terms.ts";
import type { Candidate, Matches } from "./collection.ts";

const BM25 = { saturation: 1, lengthWeight: 0.6 };
/** A floor on a passage's length relative to the average. Without it, BM25 favours the fragment that ends a section. */
const MIN_LENGTH = 0.8;
/** A term in the title counts as this many in the text, and adds `TITLE_WEIGHT` of its IDF as a bonus. */
const TITLE_COUNT = 2;
const TITLE_WEIGHT = 0.3;
const PHRASE_WEIGHT = 0.25;
/** The weight of a term in an adjacent passage, since a section may be split between a query's terms. */
export const NEIGHBOUR_WEIGHT = 0.6;

/**
 * Each candidate's BM25, plus bonuses for terms in its title and for terms adjacent as in the query.
 * Statistics are pooled over the collections, so that scores from a small and a large one are comparable.
 */
export function keywordScores<P>(asked: Forms[], found: Matches<P>[]): number[][] {
  const total = (of: (matches: Matches<P>) => number) => found.reduce((sum, matches) => sum + of(matches), 0);
  const passageCount = total((each) => each.passageCount);
  const averageLength = total((each) => each.termCount) / passageCount || 1;
  const wordOf = wordsByForm(asked);
  const holders = new Map<string, number>();
  for (const [form, word] of wordOf) {
    holders.set(word, (holders.get(word) ?? 0) + total((each) => each.holders.get(form) ?? 0));
  }
  // A passage that holds two forms of a word is counted twice.
  const idfs = new Map(
    [...holders].map(([word, count]) => [word, rarity(Math.min(count, passageCount), passageCount)]),
  );
  const askedPairs = new Set(asked.slice(1).map(([word], at) => `${asked[at]?.[0]} ${word}`));

  const tally = (list: string[], inPhrase: Set<string>) => {
    const counts = new Map<string, number>();
    list.forEach((form, at) => {
      const term = wordOf.get(form);
      if (!term) return;
      counts.set(term, (counts.get(term) ?? 0) + 1);
      const next = wordOf.get(list[at + 1] ?? "");
      if (next && askedPairs.has(`${term} ${next}`)) inPhrase.add(term).add(next);
    });
    return counts;
  };

  return found.map(({ candidates }) => {
    const counted = candidates.map((candidate) => {
      const inPhrase = new Set<string>();
      const inTitle = tally(candidate.titleTerms, inPhrase);
      return { candidate, inPhrase, inTitle, inText: tally(candidate.textTerms, inPhrase) };
    });
    return counted.map(({ candidate, inPhrase, inTitle, inText }, at) => {
      if (!inTitle.size && !inText.size) return 0;
      const neighbours = [counted[at - 1], counted[at + 1]].flatMap((other) =>
        other && adjoin(candidate, other.candidate) ? [other] : [],
      );
      const nearby = (of: (other: (typeof counted)[number]) => number) =>
        NEIGHBOUR_WEIGHT * neighbours.reduce((sum, other) => sum + of(other), 0);
      const termCount = candidate.textTerms.length + nearby((other) => other.candidate.textTerms.length);
      const length = Math.max(termCount / averageLength / (1 + NEIGHBOUR_WEIGHT), MIN_LENGTH);
      let score = 0;
      for (const [term, idf] of idfs) {
        const own = (inText.get(term) ?? 0) + TITLE_COUNT * (inTitle.get(term) ?? 0);
        const count = own + nearby((other) => other.inText.get(term) ?? 0);
        const bonus = (inTitle.has(term) ? TITLE_WEIGHT : 0) + (inPhrase.has(term) ? PHRASE_WEIGHT : 0);
        score += idf * (saturated(count, length, BM25) + bonus);
      }
      return score;
    });
  });
}

/** Whether two passages are consecutive, under the same heading. */
export function adjoin<P>(a: Candidate<P>, b: Candidate<P>): boolean {
  return a.key === b.key && Math.abs(a.position - b.position) === 1 && a.titleTerms.join() === b.titleTerms.join();
}
