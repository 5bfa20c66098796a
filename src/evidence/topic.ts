import type { EmbedQuestion } from "../encoders/meaning.ts";
import type { RunState } from "../log/state.ts";
import { isStopWord, stem, terms, words } from "../text/words.ts";
import { type Intent, intentOf, isAsking, recounts } from "./intent.ts";
import { withoutPeriod } from "./period.ts";

/** What a question is about, and what kind of answer it wants. */
export type Topic = {
  /** As it was typed, or with the earlier question before it if it says nothing by itself: "What was it before?" */
  question: string;
  /** In a follow-up, the earlier question. The ranking finds out whether the subject is still the same. */
  earlier?: string;
  intent: Intent;
};

/** Words that frame a question, whatever it is about. */
const ASKING = new Set(
  terms(`tell explain describe show give list know please happen get got say said mean need want use anything
  something someone anyone way kind thing one make take go able allowed possible currently exactly really actually usually
  still ever long many much often soon quickly must may might more else`),
);
const REFERS_BACK =
  /\b(?:it|its|that|this|they|them|their|those|these|he|she|his|her)\b|^\s*(?:and|what about|how about)\b/i;
const LONGEST_QUESTION = 600;
const LONGEST_EARLIER = 300;

export async function topicIn(
  { question: typed, exchanges }: Pick<RunState, "question" | "exchanges">,
  embed?: EmbedQuestion,
): Promise<Topic> {
  const question = shortened(typed);
  const intent = await intentOf(question, embed);
  const earlier = subjectOf(exchanges.map((exchange) => shortened(exchange.question)));
  if (!earlier) return { question, intent };
  if (intent.more) return { question: earlier, intent };
  const { length } = namingWords(question, intent);
  const isAboutAnswer = recounts(intent) && length <= 2 && REFERS_BACK.test(question);
  return length === 0 || isAboutAnswer ? { question: `${earlier} ${question}`, intent } : { question, earlier, intent };
}

/** Beside pasted text, the question comes first or last. */
function shortened(question: string): string {
  const half = LONGEST_QUESTION / 2;
  return question.length > LONGEST_QUESTION ? `${question.slice(0, half)} ${question.slice(-half)}` : question;
}

/** A follow-up, after the question before it. */
export function joined({ question, earlier }: Topic): string {
  return earlier ? `${earlier} ${question}` : question;
}

export function standsAlone(question: string): boolean {
  return namingWords(question).length > 1 && !REFERS_BACK.test(question);
}

/** The last question, and where that leans on those before it, the last one that stands by itself too. */
function subjectOf(questions: string[]): string | undefined {
  const named = questions.filter((question) => namingWords(question).length > 0);
  const standing = named.findLast(standsAlone);
  const subject = [...new Set([standing ?? named[0], named.at(-1)])].join(" ");
  return subject.slice(-LONGEST_EARLIER) || undefined;
}

export function namingWords(question: string, intent?: Intent): string[] {
  const isRecount = intent && recounts(intent);
  return words(isRecount ? withoutPeriod(question) : question).filter(
    (word) => !isStopWord(word) && !ASKING.has(stem(word)) && !(isRecount && isAsking(word, intent)),
  );
}

/** The words that name a question's subject, as they were typed. Many servers want every word of a query to match. */
export function keywordsOf(question: string, intent: Intent): string {
  const naming = namingWords(question, intent);
  const kept = naming.length > 0 ? naming : words(question).filter((word) => !isStopWord(word));
  // In capitals, a stop word is a name: US, IT.
  const isKept = (part: string) => /^\p{Lu}{2,4}\.?$/u.test(part) || words(part).some((word) => kept.includes(word));
  return [...new Set(question.split(/[\s,?!;"“”]+/).filter(isKept))].join(" ").replace(/\.$/, "") || question;
}
