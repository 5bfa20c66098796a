// Ranks passages against a question: by a cross-encoder, or failing that, by the words that they share.
import { languageFor } from "../encoders/fallback.ts";
import type { Rank } from "../encoders/meaning.ts";
import type { Language } from "../encoders/on-demand.ts";
import type { Source } from "../log/result.ts";
import { documentOf, isMessage, isOld, repliesTo } from "../text/passage.ts";
import { rank as rankByWords, rarity } from "../text/rank.ts";
import { queryTerms, searchTerms } from "../text/search-terms.ts";
import { joined, keywordsOf, standsAlone, type Topic } from "./topic.ts";
import { foldersAmong, headingOf, passageWording } from "./wording.ts";

/** Scores are log-odds, as the ranker gives them: about -11 for an unrelated text, and above 0 for a plain answer. */
export type RankedPassage = {
  source: Source;
  /** Its folders, title and headings, as the ranker read them. */
  heading: string;
  /** How well it answers the question. In a follow-up, both by itself and after the earlier one. */
  fit: number;
  /** That, its place in its search's result, and whether it is still in force. */
  score: number;
  /** It is an old version, and the question does not ask for one. */
  isOutdated: boolean;
};

export type Ranking = {
  topic: Topic;
  /** The topic's question, with its typos mended. */
  question: string;
  method: Language | "words";
  /** The best first. Only the likeliest passages are ranked, and no record of a change. */
  passages: RankedPassage[];
  /** Scores other texts in the same way, against the question or against another. */
  score(texts: string[], question?: string): Promise<number[]>;
  /** The share of the question's words that a text holds. Rare words count for more. */
  coverage(text: string): number;
};

/** A passage that scores less is about something else. */
export const RELEVANT = -6;
const UNRELATED = -9;
/** The multilingual model takes twice as long. */
const MOST_RANKED = { english: 10, multilingual: 8 };
const REPLIES_READ = 2;
const PLACE_WEIGHT = 0.7;
const OLD_VERSION = -6;
/** A document is the likelier answer, though the ranker favours what is short. */
const IN_PASSING = -1.5;
const OF_THE_PERIOD = 2;
/** Puts a share of the question's words on the ranker's scale. */
const BY_WORDS = { none: -11, all: 5 };

/** `results` are the passages of each search, in its server's order: it may know synonyms, and it has seen all of its documents. */
export async function rankPassages(
  topic: Topic,
  sources: Source[],
  results: Source[][],
  rank?: Rank,
): Promise<Ranking> {
  const likeliest = shortlist(topic, sources, results);
  const language = languageFor(
    topic.question,
    likeliest.map(({ source }) => source.text),
  );
  const candidates = likeliest.slice(0, MOST_RANKED[language]);
  const foldersOf = foldersAmong(candidates.map(({ source }) => source));
  const headings = candidates.map(({ source }) => headingOf(source, foldersOf(source)));
  const texts = candidates.map(({ source }, at) =>
    passageWording(withReplies(source, sources), headings[at] as string),
  );
  const question = await withoutTypos(topic.question, texts);
  const byMeaning = await rank?.(question, texts, language);

  const score: Ranking["score"] = async (others, asked = question) =>
    (byMeaning && (await rank?.(asked, others, language))) ??
    others.map(coverageOf(keywordsOf(asked, topic.intent), texts)).map(onScale);
  const alone = await score(texts);
  const withEarlier = topic.earlier ? await score(texts, joined({ ...topic, question })) : alone;
  const coverage = coverageOf(keywordsOf(question, topic.intent), texts);
  const passages = candidates.map(({ source, place }, at) => {
    // What answers only the earlier question must not be given again.
    const isUnrelated = (alone[at] as number) < UNRELATED && coverage(texts[at] as string) === 0;
    const share = isUnrelated ? 0 : earlierShare(question);
    const fit = (1 - share) * (alone[at] as number) + share * (withEarlier[at] as number);
    const standing = standingOf(source, topic);
    const score = fit + standing - PLACE_WEIGHT * Math.log(1 + place);
    return { source, heading: headings[at] as string, fit, score, isOutdated: standing === OLD_VERSION };
  });
  return {
    topic,
    question,
    method: byMeaning ? language : "words",
    passages: passages.sort((a, b) => b.score - a.score),
    score,
    coverage,
  };
}

/** How much the earlier question counts in a follow-up. */
export function earlierShare(question: string): number {
  return standsAlone(question) ? 0.25 : 0.5;
}

/** A passage's place is its best in any search. One that was read by name takes its place by words. */
function shortlist(topic: Topic, sources: Source[], results: Source[][]): { source: Source; place: number }[] {
  const places = new Map<Source, number>();
  for (const result of results)
    for (const [place, source] of result.entries()) places.set(source, Math.min(place, places.get(source) ?? place));
  const stated = sources.filter(({ status }) => status !== "change");
  return rankByWords(joined(topic), stated, ({ title, text }) => `${title}\n${text}`)
    .map(({ item: source }, byWords) => {
      const place = places.get(source) ?? byWords + 1;
      return { source, place, promise: 1 / (2 + place) + 0.5 / (2 + byWords) };
    })
    .sort((a, b) => b.promise - a.promise)
    .slice(0, MOST_RANKED.english);
}

/** A thread's first message often names the subject, and a reply answers. */
function withReplies(source: Source, sources: Source[]): Source {
  const thread = [source, ...repliesTo(source, sources).slice(0, REPLIES_READ)];
  return thread.length > 1 ? { ...source, text: thread.map(({ text }) => text).join("\n\n") } : source;
}

/** A typo sinks the ranker. The dictionary is slow to load, so it is asked only about a word that no passage has. */
async function withoutTypos(question: string, texts: string[]): Promise<string> {
  const held = new Set(texts.flatMap(searchTerms));
  const isKnown = queryTerms(question).every((forms) => forms.some((form) => held.has(form)));
  return isKnown ? question : (await import("../text/spelling.ts")).respelled(question, texts);
}

function coverageOf(keywords: string, texts: string[]): Ranking["coverage"] {
  const held = texts.map((text) => new Set(searchTerms(text)));
  const wanted = queryTerms(keywords).map((forms) => {
    const holders = held.filter((terms) => forms.some((form) => terms.has(form))).length;
    // Rarity counts for little, since the same query found all of these passages.
    return { forms, weight: 1 + rarity(holders, held.length) / 2.5 };
  });
  const total = wanted.reduce((sum, { weight }) => sum + weight, 0) || 1;
  return (text) => {
    const terms = new Set(searchTerms(text));
    return (
      wanted.reduce((sum, { forms, weight }) => sum + (forms.some((form) => terms.has(form)) ? weight : 0), 0) / total
    );
  };
}

function onScale(coverage: number): number {
  return BY_WORDS.none + coverage * (BY_WORDS.all - BY_WORDS.none);
}

function standingOf(source: Source, { intent: { period, past } }: Topic): number {
  const isAskedFor = period && source.date && period.since <= source.date && source.date <= period.until;
  if (isMessage(source)) return isAskedFor ? OF_THE_PERIOD : IN_PASSING;
  if (!isOld(source)) return 0;
  return isAskedFor ? OF_THE_PERIOD : past ? 0 : OLD_VERSION;
}

/** The documents or threads of these passages that are about the question, best first. A mention in passing is not enough. */
export function bestDocuments(passages: RankedPassage[], margin = 4): string[] {
  const least = Math.max(RELEVANT, (passages[0]?.score ?? 0) - margin);
  return [...new Set(passages.filter(({ score }) => score >= least).map(({ source }) => documentOf(source)))];
}
