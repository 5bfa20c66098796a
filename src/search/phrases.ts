import { holding } from "../text/exact.ts";
import { formsOf, isUnspaced, passageTerms, piecesOf, tokensOf } from "../text/search-terms.ts";
import { isAnyStopWord } from "../text/stemmers.ts";
import type { Candidate, Collection, Indexable, QueryEmbedding } from "./collection.ts";
import { holdersOf } from "./forms.ts";

const ITEMS_AT_ONCE = 50;

type Scope = { limit: number; keyPrefix?: string; embedding?: QueryEmbedding };

/** The passages that hold every phrase: those among `ranked` if they are enough, and otherwise any in the collection. */
export async function withPhrases<P extends Indexable, M>(
  collection: Collection<P, M>,
  phrases: string[],
  ranked: Candidate<P>[],
  scope: Scope,
): Promise<Candidate<P>[]> {
  const holdsText = holding(phrases);
  const holds = ({ title, text }: P) => holdsText(title, text);
  const atHand = ranked.filter(({ passage }) => holds(passage));
  if (atHand.length >= scope.limit) return atHand;
  // These are indexed wherever they stand. A stop word is not, and an unspaced one depends on its neighbours.
  const words = phrases
    .flatMap((phrase) => tokensOf(phrase.toLowerCase()))
    .flatMap(piecesOf)
    .filter((word) => !isUnspaced(word) && !isAnyStopWord(word))
    .map((word) => formsOf(word));
  if (!words.length) return scan(collection, holds, scope);
  const holders = await holdersOf([collection], words);
  const fewest = holders.reduce((least, count) => Math.min(least, count));
  const rarest = words[holders.indexOf(fewest)] ?? [];
  const { candidates } = await collection.match(rarest, fewest, scope.keyPrefix, scope.embedding);
  return candidates.filter(({ passage }) => holds(passage));
}

/** Reads the items in order, until it has enough. */
async function scan<P extends Indexable, M>(
  collection: Collection<P, M>,
  holds: (passage: P) => boolean,
  { limit, keyPrefix = "" }: Scope,
): Promise<Candidate<P>[]> {
  const keys = [...(await collection.stamps()).keys()].filter((key) => key.startsWith(keyPrefix)).sort();
  const inItem = async (key: string) =>
    ((await collection.passages(key)) ?? []).flatMap((passage, position) => {
      if (!holds(passage)) return [];
      const { title, text } = passageTerms(passage);
      return { key, position, passage, titleTerms: title, textTerms: text };
    });
  let found: Candidate<P>[] = [];
  for (let at = 0; at < keys.length && found.length < limit; at += ITEMS_AT_ONCE) {
    found = found.concat(...(await Promise.all(keys.slice(at, at + ITEMS_AT_ONCE).map(inItem))));
  }
  return found;
}
