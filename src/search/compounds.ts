// German, Dutch and the Nordic languages write "annual leave request" as one word.
import { FOREIGN, type Forms } from "../text/search-terms.ts";
import { holdersOf, type Lexical, termsFrom } from "./forms.ts";

const MARKS = ["de", "nl", "sv", "da", "no", "fi"].map((code) => `${FOREIGN}${code}${FOREIGN}`);
/** A shorter stem is part of too many words by chance. */
const SHORTEST_PART = 5;
const SHORTEST_REST = 3;
const MOST_COMPOUNDS = 12;
const MOST_TERMS = 1_000_000;

/**
 * Adds to each word's forms the compounds that start with it, so that "Urlaub" finds "Urlaubstage". For a word that no
 * passage holds, it reads the whole vocabulary, and so also finds "Jahresurlaub", and the parts of "Urlaubsanspruch".
 */
export async function withCompounds(collections: Lexical[], asked: Forms[]): Promise<Forms[]> {
  const taken = new Set(asked.flat());
  const extended = asked.map((forms) => [...forms]);
  for (const mark of MARKS) {
    const isMarked = (form: string) => form.startsWith(mark) && form.length >= mark.length + SHORTEST_PART;
    if (!asked.flat().some(isMarked) || !(await termsFrom(collections, mark, 1)).length) continue;
    const holders = await holdersOf(collections, asked);
    let all: string[] | undefined;
    for (const [at, forms] of asked.entries()) {
      const form = forms.find(isMarked);
      if (!form) continue;
      if (!holders[at]) all ??= await termsFrom(collections, mark, MOST_TERMS);
      const near = holders[at] ? await termsFrom(collections, form, MOST_COMPOUNDS) : (all ?? []);
      const stem = form.slice(mark.length);
      const related = near.filter((term) => {
        const other = term.slice(mark.length);
        return !taken.has(term) && (isPartOf(stem, other) || isPartOf(other, stem));
      });
      extended[at]?.push(...related.slice(0, MOST_COMPOUNDS));
    }
  }
  return extended;
}

function isPartOf(part: string, whole: string): boolean {
  const fits = part.length >= SHORTEST_PART && whole.length >= part.length + SHORTEST_REST;
  return fits && (whole.startsWith(part) || whole.endsWith(part));
}
