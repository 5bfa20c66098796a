import type { Rank } from "../encoders/meaning.ts";
import type { Source } from "../log/result.ts";
import { documentOf } from "../text/passage.ts";
import { clip } from "../text/phrases.ts";
import { type Ranked, rank as rankByWords } from "../text/rank.ts";
import { estimateTokens } from "../text/tokens.ts";
import { fullText } from "./ledger.ts";

const HEADER_TOKENS = 12;
const SEARCH_TOKENS = 1500;
const WHOLE_TOKENS = 2500;
/** A hit is not worth its tokens if it scores under this share of the best by words, or this far below it by meaning. */
const WEAK = { share: 0.33, logits: 26 };
/** The cross-encoder reads the best passages by words, up to this many tokens, however large the result. */
const SHORTLIST_TOKENS = 8000;
const LONGEST_QUERY = 400;
/** The logits that the best match by words gains, since the cross-encoder makes little of ids and rare names. */
const WORDS = 6;

export function tokensOf(source: Source): number {
  return estimateTokens(source.title) + estimateTokens(source.text) + HEADER_TOKENS;
}

/** What the model is shown of one result. `query` is empty for what was asked for by name, which is kept whole if it is short. */
export async function selectFromResult(sources: Source[], question: string, query: string, rank?: Rank) {
  if (!query) return select(sources, question, WHOLE_TOKENS, rank);
  const wanted = query === question ? query : `${query} ${question}`;
  const byWords = inContext(rankByWords(wanted, sources, fullText));
  const reranked = await byMeaning(byWords, wanted, SEARCH_TOKENS, rank);
  const ranked = reranked ? inContext(reranked) : byWords;
  const best = ranked[0]?.score ?? 0;
  const floor = reranked ? best - WEAK.logits : best * WEAK.share;
  const strong = ranked.filter(({ score }) => score >= floor).map(({ item }) => item);
  // The server's first hit always stays, since a search by meaning may share no word with the query.
  const wantedFirst = new Set([...strong.slice(0, 1), ...sources.slice(0, 1), ...strong]);
  return inOrder(sources, fitting([...wantedFirst], SEARCH_TOKENS));
}

/** The passages that bear most on the query and fit the room, in their own order. */
export async function select(sources: Source[], query: string, room: number, rank?: Rank): Promise<Source[]> {
  const byWords = rankByWords(query, sources, fullText);
  const ranked = (await byMeaning(byWords, query, room, rank)) ?? byWords;
  return inOrder(
    sources,
    fitting(
      ranked.map(({ item }) => item),
      room,
    ),
  );
}

/** As many from the front as fit the room; always the first. */
export function fitting(sources: Source[], room: number): Source[] {
  let left = room;
  const end = sources.findIndex((source, at) => {
    left -= tokensOf(source);
    return left < 0 && at > 0;
  });
  return end < 0 ? sources : sources.slice(0, end);
}

/** The shortlist, ranked again. Undefined if all of it fits the room, so that no model is loaded for nothing. */
async function byMeaning(byWords: Ranked<Source>[], query: string, room: number, rank?: Rank) {
  const all = byWords.map(({ item }) => item);
  if (!rank || fitting(all, room).length === all.length) return undefined;
  const shortlist = fitting(all, SHORTLIST_TOKENS);
  const logits = await rank(clip(query, LONGEST_QUERY), shortlist.map(fullText));
  if (!logits) return undefined;
  const best = byWords[0]?.score || 1;
  return shortlist
    .map((item, at) => ({ item, score: (logits[at] ?? 0) + (WORDS * (byWords[at]?.score ?? 0)) / best }))
    .sort((a, b) => b.score - a.score);
}

function inOrder(sources: Source[], chosen: Source[]): Source[] {
  const kept = new Set(chosen);
  return sources.filter((source) => kept.has(source));
}

/** A passage gains from the best one of its document: the answer often stands next to the words of the question. */
function inContext(ranked: Ranked<Source>[]): Ranked<Source>[] {
  const best = new Map(ranked.toReversed().map(({ item, score }) => [documentOf(item), score]));
  return ranked
    .map(({ item, score }) => ({ item, score: score + (best.get(documentOf(item)) ?? 0) }))
    .sort((a, b) => b.score - a.score);
}
