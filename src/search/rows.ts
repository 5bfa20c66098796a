// What both databases store, and how both choose what to look up.
import { hash } from "node:crypto";
import { passageTerms } from "../text/search-terms.ts";
import type { Candidate, Indexable, Item } from "./collection.ts";

/** Scoring every passage with a common term would take most of a search's time, and hardly change the top results. */
const MOST_POSTINGS = 6000;
/** How many candidates vector search retrieves. */
export const NEAREST = 40;

export type CandidateRow = {
  key: string;
  position: number;
  json: string;
  title: string;
  text: string;
  similarity: number | null;
};

/** The text that a passage's vector is made from. */
export function embeddedText({ title, text }: Indexable): string {
  return `${title}\n${text}`;
}

/** If two items share a key, the later wins. */
export function distinct<P extends Indexable, M>(items: Item<P, M>[]): Item<P, M>[] {
  return [...new Map(items.map((item) => [item.key, item])).values()];
}

/** A passage as it is stored. Only a searched one has a digest. */
export function rowOf(passage: Indexable, position: number, searched: boolean) {
  return {
    position,
    json: JSON.stringify(passage),
    digest: searched ? hash("sha256", embeddedText(passage), "base64url").slice(0, 22) : null,
    ...(searched ? passageTerms(passage) : { title: [], text: [] }),
  };
}

/** Items as they are stored. */
export function rowsOf<P extends Indexable, M>(items: Item<P, M>[], searched: boolean) {
  return distinct(items).map(({ key, stamp, meta, passages }) => {
    const rows = passages.map((passage, position) => rowOf(passage, position, searched));
    const termCount = rows.reduce((sum, { text }) => sum + text.length, 0);
    return { key, stamp, meta: JSON.stringify(meta) ?? null, termCount, passages: rows };
  });
}

export type ItemRow = ReturnType<typeof rowsOf>[number];

export function candidateOf<P>({ key, position, json, title, text, similarity }: CandidateRow): Candidate<P> {
  const fields = { titleTerms: title.split(" "), textTerms: text.split(" ") };
  return { key, position, passage: JSON.parse(json) as P, ...fields, similarity: similarity ?? undefined };
}

/** The terms to retrieve candidates by: the rarest, or all under a key prefix, where the rarest may not occur. */
export function retrievalTerms(holders: Map<string, number>, limit: number, keyPrefix: string): string[] {
  const chosen: string[] = [];
  let total = 0;
  for (const [term, count] of [...holders].filter(([, count]) => count).sort((a, b) => a[1] - b[1])) {
    if (!keyPrefix && total >= limit * 4 && total + count > MOST_POSTINGS) break;
    chosen.push(term);
    total += count;
  }
  return chosen;
}
