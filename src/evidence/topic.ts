import type { EmbedQuestion } from "../encoders/meaning.ts";
import type { RunState } from "../log/state.ts";
import { isStopWord, stem, terms, words } from "../text/words.ts";
import { type Intent, intentOf } from "./intent.ts";

/** What a question is about, and what kind of answer it wants. */
export type Topic = {
  /** As it was typed, or with the earlier question before it if it says nothing by itself: "What was it before?" */
  question: string;
  /** In a follow-up, the earlier question. The ranking finds out whether the subject is still the same. */
  earlier?: string;
  /** Its words that name a subject, as they were typed, for a server that wants every word of a query to match. */
  keywords: string;
  terms: string[];
  intent: Intent;
};

/** Words that frame a question, whatever it is about. */
const ASKING = new Set(
  terms(`tell explain describe show give list know please happen get got say said mean need want use anything
  something someone anyone way kind thing one make take go able allowed possible currently exactly really actually usually
  still ever long many much often soon quickly must may might more else`),
);
const OF_CHANGE = terms("change new different difference update revise history recently old previous version last");
const OF_PEOPLE = terms("discuss discussion talk decide propose suggest raise mention argue object agree involve people");
const REFERS_BACK = /\b(?:it|its|that|this|they|them|their|those|these|he|she|his|her)\b|^\s*(?:and|what about|how about)\b/i;
const LONGEST_EARLIER = 300;

export async function topicIn(
  { question, exchanges }: Pick<RunState, "question" | "exchanges">,
  embed?: EmbedQuestion,
): Promise<Topic> {
  const intent = await intentOf(question, embed);
  const earlier = subjectOf(exchanges.map((exchange) => exchange.question));
  const own = topicOf(question, intent);
  if (!earlier) return own;
  const { more, change, past, people } = intent;
  const isAboutAnswer = (change || past || people) && own.terms.length <= 2 && REFERS_BACK.test(question);
  if (more) return topicOf(earlier, intent);
  return isAboutAnswer || namingWords(question, intent).length === 0
    ? topicOf(`${earlier} ${question}`, intent)
    : { ...own, earlier };
}

/** The last question, and where that leans on those before it, the last one that stands by itself too. */
function subjectOf(questions: string[]): string | undefined {
  const named = questions.filter((question) => namingWords(question).length > 0);
  const standing = named.findLast((question) => namingWords(question).length > 1 && !REFERS_BACK.test(question));
  const subject = [...new Set([standing ?? named[0], named.at(-1)])].join(" ");
  return subject.slice(-LONGEST_EARLIER) || undefined;
}

function namingWords(question: string, intent?: Intent): string[] {
  const ofIntent = [...(intent?.change || intent?.past ? OF_CHANGE : []), ...(intent?.people ? OF_PEOPLE : [])];
  return words(question).filter((word) => !isStopWord(word) && !ASKING.has(stem(word)) && !ofIntent.includes(stem(word)));
}

function topicOf(question: string, intent: Intent): Topic {
  const naming = namingWords(question, intent);
  const kept = naming.length > 0 ? naming : words(question).filter((word) => !isStopWord(word));
  const typed = question.split(/[\s,?!;"“”]+/).filter((part) => words(part).some((word) => kept.includes(word)));
  const keywords = [...new Set(typed)].join(" ").replace(/\.$/, "") || question;
  return { question, keywords, terms: [...new Set(kept.map(stem))], intent };
}
