// The subject of a question about change, the past or people, and the documents and conversations that are about it.
import { cosine } from "../encoders/embedder.ts";
import type { Meaning } from "../encoders/meaning.ts";
import type { Source } from "../log/result.ts";
import { documentOf, isMessage, isOld } from "../text/passage.ts";
import { stem, terms, words } from "../text/words.ts";
import { actsOf } from "./acts.ts";
import { isAsking } from "./intent.ts";
import { linesOf } from "./lines.ts";
import { withoutPeriod } from "./period.ts";
import type { Ranking } from "./relevance.ts";
import { namingWords } from "./topic.ts";

export type Weigher = Pick<Ranking, "score"> & Partial<Pick<Meaning, "embedQuestion">>;

/** "Did the refund policy get stricter in 2026?" is about "refund policy". It has no `terms` if it is about everything. */
export type Subject = {
  query: string;
  terms: string[];
  /** The terms that narrow the next one, as in "parental leave". */
  narrowing: string[];
  /** It asks which documents are gone. */
  isDeleted?: boolean;
};

/** What people call their sources as a whole. */
const THE_SOURCES = new Set(
  terms("handbook manual wiki docs documents documentation files pages folder policies rules"),
);
/** A text with a lower logit is about something else. */
export const RELEVANT = -4;
/** Logits this close are as good as each other. */
export const MARGIN = 3;
const SAME_MEANING = 0.5;
const DEBATED = 4;
const MOST_NAMES = 16;
const MOST_CONVERSATIONS = 8;
const LONGEST_TEXT = 700;

export function subjectOf({ question, topic: { intent, earlier = "" } }: Ranking, sources: Source[]): Subject {
  const names = sources.map((source) => ` ${words(nameOf(source)).join(" ")} `);
  const isInName = (...some: (string | undefined)[]) => names.some((name) => name.includes(` ${some.join(" ")} `));
  const naming = (text: string) => {
    const meaningful = new Set(namingWords(text));
    return words(withoutPeriod(text)).filter((word, at, { [at - 1]: before = "_", [at + 1]: after = "_" }) => {
      // "Use" only asks in "What did it use to be?". It names something in a title such as "Use restrictions".
      const isName =
        isInName(before, word) || isInName(word, after) || (/^(?:the|our)$/.test(before) && isInName(word));
      return meaningful.has(word) && (!isAsking(word, intent) || isName || /^\d/.test(before));
    });
  };
  const kept = [...new Set([naming(question), naming(earlier)].find(({ length }) => length > 0))];
  const own = kept.map(stem).filter((term) => !THE_SOURCES.has(term));
  const documents = documentsIn(sources);
  const isRoot = (term: string) =>
    documents.every((source) => terms(folderOf(source)).includes(term) && !terms(source.title).includes(term));
  const isAll = own.length === 0 || (documents.length > 1 && own.every(isRoot));
  const isDeleted = terms(question).some(
    (term, at, all) => THE_SOURCES.has(term) && /^(?:delet|remov)/.test(all[at + 1] ?? all[at - 1] ?? ""),
  );
  const typed = words(`${earlier} ${question}`);
  const narrowing = typed.filter((_, at) => kept.includes(typed[at + 1] ?? "")).map(stem);
  return isAll ? { query: "", terms: [], narrowing, isDeleted } : { query: kept.join(" "), terms: own, narrowing };
}

export function relevance(query: string, texts: string[], { score }: Weigher): Promise<number[]> {
  return score(
    texts.map((text) => text.slice(0, LONGEST_TEXT)),
    query,
  );
}

/** The items that are relevant and about as good as the best, best first. */
export function best<T>(items: T[], scores: number[], margin = MARGIN): T[] {
  const least = Math.max(RELEVANT, Math.max(...scores) - margin);
  return items
    .map((item, at) => ({ item, score: scores[at] ?? -Infinity }))
    .filter(({ score }) => score >= least)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** The documents that are the subject, by their titles or folders. One that only mentions it is not. */
export async function documentsNamed(subject: Subject, sources: Source[], weigher: Weigher): Promise<string[]> {
  // A word that no source has is most often one more way to ask: "Was the refund policy overhauled?"
  const held = new Set(sources.flatMap((source) => terms(`${folderOf(source)} ${source.title} ${source.text}`)));
  const known = subject.terms.filter((term) => held.has(term) || subject.narrowing.includes(term));
  if (known.length === 0) return [];
  const query = words(subject.query).filter((word) => known.includes(stem(word)) || THE_SOURCES.has(stem(word)));
  const holds = (text: string, wanted: string[]) => wanted.every((term) => terms(text).includes(term));
  const documents = documentsIn(sources);
  const titled = documents.filter((source) => holds(nameOf(source), known)).slice(0, MOST_NAMES);
  const named = best(titled, await relevance(query.join(" "), titled.map(nameOf), weigher));
  const filed = documents.filter((source) => holds(documentOf(source).split("/").slice(-2).join(" "), subject.terms));
  return (named.length > 0 ? named : filed).map(documentOf);
}

/** The documents whose title says the subject in other words, which the ranker often misses: "money back rules". */
export async function documentsLike(
  { query }: Subject,
  sources: Source[],
  { embedQuestion }: Weigher,
): Promise<string[]> {
  const asked = await embedQuestion?.(query);
  if (!asked) return [];
  const documents = documentsIn(sources).slice(0, MOST_NAMES);
  const vectors = await Promise.all(documents.map((source) => embedQuestion?.(nameOf(source).replace(/^\S+\d /, ""))));
  const likeness = vectors.map((vector) => (vector ? cosine(asked, vector) : 0));
  return documents.filter((_, at) => (likeness[at] ?? 0) >= Math.max(SAME_MEANING, ...likeness)).map(documentOf);
}

/** Each conversation's messages in order, and its logit, which is higher if somebody in it takes a stance or, unless the question `isWho`, tells of a change. */
export async function conversationsOn(query: string, sources: Source[], weigher: Weigher, isWho: boolean) {
  const messages = sources.filter(isMessage);
  const threads = [...new Set(messages.map(documentOf))]
    .slice(0, MOST_CONVERSATIONS)
    .map((ref) => messages.filter((source) => documentOf(source) === ref));
  // The messages that a search found come first, so they are the ones that are read.
  const scores = await relevance(
    query,
    threads.map((thread) => thread.map(({ text }) => text).join(" ")),
    weigher,
  );
  const isDebated = await Promise.all(
    threads.map(async (thread) =>
      (await Promise.all(thread.flatMap(linesOf).map(({ text }) => actsOf(text)))).some(
        ({ stance, change }) => stance > 0 || (!isWho && change > 0),
      ),
    ),
  );
  return {
    threads: threads.map((thread) => thread.toSorted((a, b) => a.ref.localeCompare(b.ref))),
    scores: scores.map((score, at) => score + (isDebated[at] && score > RELEVANT - MARGIN ? DEBATED : 0)),
  };
}

/** A document's own title, without the headings that a passage stands under. */
export function nameOf({ title }: Source): string {
  return title.split(" › ")[0] ?? title;
}

/** One passage of each document, with old versions last. */
function documentsIn(sources: Source[]): Source[] {
  const written = sources.filter((source) => !isMessage(source)).sort((a, b) => Number(isOld(a)) - Number(isOld(b)));
  return [...new Map(written.map((source) => [documentOf(source), source])).values()];
}

function folderOf({ partOf = "" }: Source): string {
  return partOf.slice(0, partOf.lastIndexOf("/") + 1);
}
