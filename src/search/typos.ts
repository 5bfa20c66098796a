import { distance } from "fastest-levenshtein";
import { FOREIGN, formsOf } from "../text/search-terms.ts";
import { plainWordsIn } from "../text/typed-words.ts";
import type { Collection, Indexable } from "./collection.ts";
import { holdersOf, languagesOf } from "./forms.ts";

const MOST_WORDS = 100;
const MOST_TYPOS = 6;
const TERMS_PER_LETTER = 50_000;
const NEAR_TERMS = 6;

/** The query, with each word that no passage holds mended to one that some passage does, if it looks like a typo of it. */
export async function corrected<P extends Indexable, M>(
  collections: Collection<P, M>[],
  query: string,
  onNotice?: (notice: string) => void,
): Promise<string> {
  const words = plainWordsIn(query).slice(0, MOST_WORDS);
  const languages = await languagesOf(collections);
  const forms = words.map((word) => formsOf(word.toLowerCase(), languages));
  const holders = await holdersOf(collections, forms);
  const unknown = words.filter((_, at) => !holders[at]);
  if (!unknown.length) return query;
  // Most queries never need the dictionary.
  const { isEnglishWord, respelled } = await import("../text/spelling.ts");
  const suspects = unknown.filter((word) => !isEnglishWord(word.toLowerCase())).slice(0, MOST_TYPOS);
  if (!suspects.length) return query;
  const texts: string[] = [];
  for (const collection of collections) {
    for (const word of suspects) texts.push(...(await textsNear(collection, forms[words.indexOf(word)] ?? [])));
  }
  const mended = respelled(query, [...new Set(texts)], suspects);
  const fresh = plainWordsIn(mended).filter((word) => !words.includes(word));
  if (fresh.length)
    onNotice?.(`Searched for ${fresh.map((word) => `"${word}"`).join(" and ")}, taking the query to have a typo.`);
  return mended;
}

/** The index holds only stems, so whole words come from passages that hold the stems most like these. */
async function textsNear<P extends Indexable, M>(collection: Collection<P, M>, forms: string[]): Promise<string[]> {
  const near: { term: string; edits: number }[] = [];
  for (const form of forms) {
    const start = form.lastIndexOf(FOREIGN) + 1;
    // The second letter too, in case the first two were swapped.
    for (const letter of new Set(form.slice(start, start + 2))) {
      for (const term of await collection.vocabulary(form.slice(0, start) + letter, TERMS_PER_LETTER)) {
        // A typo in the ending keeps it from being cut off: "managemnt", and "manag".
        const isStem = term.length > start + 3 && form.length - term.length < 8 && form.startsWith(term);
        const edits = Math.min(distance(form, term), isStem ? 1.5 : 3);
        if (edits < 3) near.push({ term, edits: sameLetters(form, term) ? 1 : edits });
      }
    }
  }
  const nearest = near.sort((a, b) => a.edits - b.edits).slice(0, NEAR_TERMS);
  const found = await Promise.all(nearest.map(({ term }) => collection.match([term], 3)));
  return found.flatMap(({ candidates }) =>
    candidates.map(({ passage }) => `${passage.title}\n${passage.keywords ?? ""}\n${passage.text}`),
  );
}

function sameLetters(a: string, b: string): boolean {
  return [...a].sort().join() === [...b].sort().join();
}
