import { type Forms, languagesFor, queryTerms, searchTerms } from "./search-terms.ts";

const USUAL = { saturation: 1.2, lengthWeight: 0.75 };

export type Ranked<T> = { item: T; score: number };

/** BM25 over a set held in memory. Best first; ties keep their order, and items that share no term score 0. */
export function rank<T>(query: string, items: readonly T[], textOf: (item: T) => string): Ranked<T>[] {
  const held = items.map((item) => searchTerms(textOf(item)));
  const wanted = wordsByForm(queryTerms(query, languagesFor(held)));
  const holders = new Map<string, number>();
  let totalLength = 0;
  const counted = items.map((item, at) => {
    const all = held[at] ?? [];
    const counts = new Map<string, number>();
    for (const term of all) {
      const word = wanted.get(term);
      if (word) counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    for (const term of counts.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
    totalLength += all.length;
    return { item, counts, length: all.length };
  });
  return counted
    .map(({ item, counts, length }) => {
      const relativeLength = (length * items.length) / totalLength;
      let score = 0;
      for (const [term, count] of counts) {
        score += rarity(holders.get(term) ?? 0, items.length) * saturated(count, relativeLength, USUAL);
      }
      return { item, score };
    })
    .sort((a, b) => b.score - a.score);
}

/** For each form, the query's word that it stands for. A word goes by its first form. */
export function wordsByForm(asked: Forms[]): Map<string, string> {
  return new Map(asked.toReversed().flatMap((forms) => forms.map((form) => [form, forms[0] ?? form])));
}

/** BM25's weight for a term that `holders` of `total` texts contain. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

/** What BM25 makes of a term that occurs `count` times in a text of this length, relative to the usual. */
export function saturated(count: number, length: number, { saturation, lengthWeight }: typeof USUAL): number {
  return (count * (saturation + 1)) / (count + saturation * (1 - lengthWeight + lengthWeight * length));
}
