// A query's words, as the terms that an index may hold for them.
import { FOREIGN, type Forms } from "../text/search-terms.ts";
import type { Collection, Indexable } from "./collection.ts";

export type Lexical = Pick<Collection<Indexable>, "vocabulary" | "match">;

/** Leaves out the stems of other languages where all is in English, since each costs a look-up. */
export async function formsIn(collections: Lexical[], asked: Forms[]): Promise<Forms[]> {
  const isEnglish = !(await termsFrom(collections, FOREIGN, 1)).length;
  return isEnglish ? asked.map((forms) => forms.filter((form) => !form.startsWith(FOREIGN))) : asked;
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
