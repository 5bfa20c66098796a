// A query's words, as the terms that an index may hold for them.
import { FOREIGN, type Forms, languagesFor } from "../text/search-terms.ts";
import type { Language } from "../text/stemmers.ts";
import type { Collection, Indexable } from "./collection.ts";

export type Lexical = Pick<Collection<Indexable>, "vocabulary" | "match">;

/** The languages to stem a query in. Each one costs a look-up for each word. */
export async function languagesOf(collections: Lexical[]): Promise<Language[]> {
  return languagesFor([await termsFrom(collections, FOREIGN, 1)]);
}

export async function termsFrom(collections: Lexical[], prefix: string, limit: number): Promise<string[]> {
  return (await Promise.all(collections.map((each) => each.vocabulary(prefix, limit)))).flat();
}

/** How many passages hold each word. */
export async function holdersOf(collections: Lexical[], asked: Forms[]): Promise<number[]> {
  const found = await Promise.all(collections.map((each) => each.match([...new Set(asked.flat())], 0)));
  return asked.map((forms) =>
    found.flatMap(({ holders }) => forms.map((form) => holders.get(form) ?? 0)).reduce((sum, count) => sum + count, 0),
  );
}
